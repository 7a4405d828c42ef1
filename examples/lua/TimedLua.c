/*===- TimedLua.c - Timing Lua 5.4 through the C API ----------------------===*\
|*
|* Runs a script and times each file's load, compile and run phases. Errors
|* longjmp through scopes, and coroutines keep theirs open across a yield.
|*
|*   timed-lua -time-phases main.lua
|*
\*===----------------------------------------------------------------------===*/

#include "phasetime.h"

#include <lauxlib.h>
#include <lualib.h>

/* A yield drops C frames, so each call below ends in a continuation, which
 * finds its scope or mark at the bottom of the Lua stack. */
static void keepAtBottom(lua_State *L, uint64_t Handle) {
  lua_pushinteger(L, (lua_Integer)Handle);
  lua_insert(L, 1);
}

static int leaveScope(lua_State *L, int Status, lua_KContext Context) {
  (void)Status, (void)Context;
  phasetime_leave((phasetime_scope)lua_tointeger(L, 1));
  return lua_gettop(L) - 1;
}

/* Calls the function at the bottom of the stack, and then leaves Scope. */
static int callInScope(lua_State *L, phasetime_scope Scope) {
  keepAtBottom(L, Scope);
  lua_callk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, leaveScope);
  return leaveScope(L, LUA_OK, 0);
}

/* timed(name, f, ...) calls f as a phase of the script's own. */
static int timed(lua_State *L) {
  const phasetime_phase *Phase =
      phasetime_get_phase(luaL_checkstring(L, 1), "script");
  luaL_checkany(L, 2);
  lua_remove(L, 1);
  return callInScope(L, phasetime_enter(Phase));
}

/* Compiles and runs a file, given its module's name and its path. */
static int loadFile(lua_State *L) {
  const char *Path = luaL_checkstring(L, 2);
  PHASETIME_BEGIN(Loading, "load", "lua");

  phasetime_unit *Unit = phasetime_unit_create(Path, "chunk");
  phasetime_scope Compiling =
      phasetime_enter_for(phasetime_get_phase("compile", "lua"), Unit, NULL);
  int Failed = luaL_loadfile(L, Path) != LUA_OK;
  phasetime_leave(Compiling);
  phasetime_unit_finish(Unit, Failed ? PHASETIME_FAILED : PHASETIME_SUCCEEDED);
  phasetime_unit_destroy(Unit);
  if (Failed)
    return lua_error(L);

  lua_insert(L, 1);
  PHASETIME_BEGIN(Running, "run", "lua");
  lua_call(L, 2, 1);
  PHASETIME_END(Running);
  PHASETIME_END(Loading);
  return 1;
}

static int unwindToMark(lua_State *L, int Status, lua_KContext Context) {
  (void)Status, (void)Context;
  phasetime_unwind((phasetime_mark)lua_tointeger(L, 1));
  return lua_gettop(L) - 1;
}

/* catching(pcall, f, ...) ends the scopes that an error in f jumped over. */
static int catching(lua_State *L) {
  luaL_checkany(L, 1);
  keepAtBottom(L, phasetime_set_mark());
  lua_callk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, unwindToMark);
  return unwindToMark(L, LUA_OK, 0);
}

static phasetime_fiber **toFiber(lua_State *L) {
  return (phasetime_fiber **)luaL_checkudata(L, 1, "fiber");
}

static int destroyFiber(lua_State *L) {
  phasetime_fiber_destroy(*toFiber(L));
  *toFiber(L) = NULL;
  return 0;
}

static int newFiber(lua_State *L) {
  phasetime_fiber **Fiber =
      (phasetime_fiber **)lua_newuserdatauv(L, sizeof(phasetime_fiber *), 0);
  *Fiber = NULL;
  if (luaL_newmetatable(L, "fiber")) {
    lua_pushcfunction(L, destroyFiber);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  *Fiber = phasetime_fiber_create();
  return 1;
}

/* onFiber(fiber, coroutine.resume, co, ...) gives co its scopes back while it
 * runs. */
static int onFiber(lua_State *L) {
  phasetime_fiber *Fiber = *toFiber(L);
  luaL_checktype(L, 3, LUA_TTHREAD);
  int Resumed = phasetime_fiber_resume(Fiber) == PHASETIME_OK;
  lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
  if (Resumed)
    phasetime_fiber_park(Fiber);
  return lua_gettop(L) - 1;
}

/* Routes require, pcall and coroutines through the functions above. Each
 * coroutine runs under pcall, so an error that kills it ends its scopes. */
static const char Prelude[] =
    "local script, loadFile, catching, newFiber, onFiber = ...\n"
    "package.path = script:match('^(.-)[^/]*$') .. '?.lua;' .. package.path\n"
    "package.searchers[2] = function(name)\n"
    "  local path, why = package.searchpath(name, package.path)\n"
    "  return path and loadFile or why, path\n"
    "end\n"
    "for _, name in ipairs{'pcall', 'xpcall'} do\n"
    "  local plain = _G[name]\n"
    "  _G[name] = function(...) return catching(plain, ...) end\n"
    "end\n"
    "local function check(ok, ...)\n"
    "  if ok then return ... else error((...), 0) end\n"
    "end\n"
    "local create = coroutine.create\n"
    "function coroutine.create(f)\n"
    "  return create(function(...) return check(pcall(f, ...)) end)\n"
    "end\n"
    "local resume, fibers = coroutine.resume, setmetatable({}, {__mode='k'})\n"
    "function coroutine.resume(co, ...)\n"
    "  fibers[co] = fibers[co] or newFiber()\n"
    "  return onFiber(fibers[co], resume, co, ...)\n"
    "end\n"
    "function coroutine.wrap(f)\n"
    "  local co = coroutine.create(f)\n"
    "  return function(...) return check(coroutine.resume(co, ...)) end\n"
    "end\n"
    "check(pcall(loadFile, 'main', script))\n";

int main(int Argc, char **Argv) {
  if (phasetime_start_from_args(&Argc, Argv) != PHASETIME_OK)
    return 2;
  if (Argc != 2) {
    fprintf(stderr, "usage: timed-lua [FLAGS] SCRIPT\n%s",
            phasetime_flag_help());
    return 2;
  }

  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_register(L, "timed", timed);
  luaL_loadstring(L, Prelude);
  lua_pushstring(L, Argv[1]);
  lua_pushcfunction(L, loadFile);
  lua_pushcfunction(L, catching);
  lua_pushcfunction(L, newFiber);
  lua_pushcfunction(L, onFiber);
  int Failed = lua_pcall(L, 5, 0, 0) != LUA_OK;
  if (Failed)
    fprintf(stderr, "timed-lua: error: %s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return Failed;
}
