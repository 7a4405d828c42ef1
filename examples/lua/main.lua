-- Each require is a load inside a load.
print(require("shapes").area(3))

-- The error jumps over three scopes, which end where it is caught.
print((pcall(timed, "risky", require, "throws")))

-- "produce" stays open across each yield, and gains no time while parked.
local numbers = coroutine.wrap(function()
  timed("produce", function()
    for i = 1, 2 do coroutine.yield(i) end
  end)
end)
for n in numbers do timed("consume", print, n) end
