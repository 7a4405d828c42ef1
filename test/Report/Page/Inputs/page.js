// Uses the HTML reports of vm.json, names.json and big.py as a reader would.
const assert = require("assert").strict;
const withPage = require("./browser.js");

const [vm, names, big] = process.argv.slice(2);

withPage(async page => {
  const texts = selector => page.locator(selector).allTextContents();
  const phases = () => page.locator("table").first()
      .locator("tbody .name").allTextContents();
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  const widthOf = async name => (await page.locator(".flame")
      .getByText(name, {exact: true}).boundingBox()).width;
  const press = async (...keys) => {
    for (const key of keys)
      await page.keyboard.press(key);
  };

  await page.goto(`file://${vm}`);
  const share = async name =>
      Math.round(100 * await widthOf(name) / await widthOf("all"));
  assert.equal(await share("gvn"), 37);

  // The search box, the flame graph and the headers are the first Tab stops.
  await press("Tab", "Tab", "ArrowDown", "ArrowRight");
  assert.equal(await focused(), "compile");
  assert.deepEqual(await texts(".status"),
                   ["compile: 40.0 ms (40.0%), self 1.00 ms, count 3"]);
  await press("Enter");
  assert.deepEqual(await texts(".flame button"),
                   ["all", "compile", "gvn", "verify [jit]"]);
  assert.equal(await share("verify [jit]"), 5);
  await press("Escape");
  assert.equal(await share("gvn"), 37);

  await press("Tab", "Tab", "Enter");
  assert.equal(await focused(), "Inclusive");
  assert.deepEqual((await phases()).slice(0, 3), ["run", "compile", "gvn"]);
  await press("Enter");
  assert.equal((await phases()).at(-1), "run");

  await press("/", "G", "v");
  assert.deepEqual(await phases(), ["gvn"]);
  assert.deepEqual(await texts(".flame .match"), ["gvn"]);
  assert.equal(await page.locator(".bars div[title$=': 1']").count(), 3);

  for (const [colorScheme, colour] of [["light", "rgb(255, 255, 255)"],
                                       ["dark", "rgb(20, 24, 29)"]]) {
    await page.emulateMedia({colorScheme});
    assert.equal(await page.evaluate(
        () => getComputedStyle(document.body).backgroundColor), colour);
  }

  await page.goto(`file://${names}`);
  const script = "</script><script>alert(1)</script>";
  assert.equal((await phases())[0], script);
  assert.equal((await texts(".flame button"))[1], script);
  assert.equal(await page.locator("img, b, i").count(), 0);

  // A large profile keeps the page small, and all of it can be reached.
  await page.goto(`file://${big}`);
  assert.ok(await page.locator("*").count() < 2000);
  await page.locator(".flame").getByText("p000009").click();
  await press("ArrowDown", "ArrowDown", "ArrowDown");
  assert.equal(await focused(), "p009111");
  await page.fill("input", "p009999");
  assert.deepEqual(await phases(), ["p009999"]);
});
