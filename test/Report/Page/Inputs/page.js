// Usage: page.js BROWSER FOLDER [TEST]...
// Uses the pages that make-pages.sh wrote, as a reader would.
const assert = require("assert").strict;
const withPage = require("../../Inputs/browser.js");

const [browserName, folder, ...chosen] = process.argv.slice(2);

/** What a reader can see and do on a page. */
class Reader {
  constructor(page) {
    this.page = page;
  }

  async open(name, address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(`file://${folder}/${name}.html${address}`);
  }

  address() {
    return this.page.evaluate(() => location.hash);
  }

  /** Presses the browser's own Back button. */
  back() {
    return this.page.evaluate(() => new Promise(resolve => {
      addEventListener("hashchange", resolve, {once: true});
      history.back();
    }).then(() => {}));
  }

  async search(text) {
    await this.press("/");
    await this.page.keyboard.type(text);
  }

  /** Returns the text of each visible element, with its spaces evened out. */
  texts(selector) {
    return this.page.$$eval(selector, nodes => nodes.filter(n => n.checkVisibility())
        .map(n => (n.innerText || n.textContent).replace(/\s+/g, " ").trim()));
  }

  async find(selector, text) {
    const found = await this.page.evaluateHandle(
        (css, wanted) => [...document.querySelectorAll(css)].find(
            node => node.textContent.startsWith(wanted)), selector, text);
    assert.ok(found.asElement(), `no ${selector} reads ${text}`);
    return found;
  }

  async click(selector, text) {
    await (await this.find(selector, text)).click();
  }

  async press(...keys) {
    for (const key of keys)
      await this.page.keyboard.press(key);
  }

  focused() {
    return this.page.evaluate(() => document.activeElement.textContent);
  }

  /** Returns the rows of the list in the panel that has this title. */
  async causes(title) {
    return (await this.find("aside h3", title)).evaluate(heading =>
      [...heading.nextSibling.children].map(li => li.innerText.replace(/\s+/g, " ").trim()));
  }

  phases(part = "tbody th") {
    return this.texts(`section:has(> .flame) + section ${part}`);
  }

  /** Returns a frame's width, as a percentage of the graph's. */
  async widthOf(name) {
    return (await this.find(".flame button", name)).evaluate(
        frame => Math.round(100 * frame.offsetWidth / frame.parentNode.offsetWidth));
  }
}

const tests = {
  async opensOnTheFindings(reader) {
    await reader.open("build");
    assert.match((await reader.texts("hgroup"))[0], /^PhaseTime report: .*Source: .*build.json/);
    assert.match((await reader.texts("#findings p"))[0], /^Total: 10.0 s in phases/);
    assert.equal((await reader.texts(".cards h2")).length, 5);
    const last = await reader.find(".cards .link", "app::Parser::run()");
    assert.ok(await last.isIntersectingViewport());
    assert.equal((await reader.phases("tbody tr")).at(-1),
                 "verify 40.0 us (0.0%) 40.0 us (0.0%) 2");
  },

  async leadsFromPhaseToFunctionToFile(reader) {
    await reader.open("build");
    await reader.click(".cards .link", "GVNPass");
    assert.deepEqual(await reader.causes("Slowest in this phase"),
                     ["900 ms 9.0% app::Parser::run()", "100 ms 1.0% main"]);
    await reader.click("aside .link", "app::Parser::run()");
    assert.deepEqual(await reader.causes("Its phases"),
                     ["900 ms 9.0% GVNPass", "300 ms 3.0% Greedy Register Allocator"]);
    await reader.click("aside .file .link", "src/parser.cpp");
    assert.deepEqual(await reader.causes("Slowest in this file"),
                     ["1.20 s 12.0% app::Parser::run()"]);
    assert.deepEqual(await reader.texts("aside .base"), ["Percentages are of the total, 10.0 s."]);
    await reader.press("Escape", "Escape");
    assert.deepEqual(await reader.texts("aside h2"), ["GVNPass"]);
    await reader.press("Escape");
    assert.deepEqual(await reader.texts("aside"), []);
    assert.equal(await reader.focused(), "GVNPass");
  },

  async leadsFromPhaseToTemplateToInstance(reader) {
    await reader.open("build");
    // The search box, and then the phases in the first list.
    await reader.press("Tab", "Tab", "Tab", "Enter");
    assert.deepEqual(await reader.causes("Slowest templates"),
                     ["2.50 s 25.0% grammar::Rule::match", "10.0 ms 0.1% std::is_same"]);
    await reader.press("Tab", "Tab", "Tab", "Enter");
    await reader.click("aside .link", "grammar::Rule<");
    const [name] = await reader.texts("aside h2");
    assert.match(name, /grammar::OpenParenthesis>>>::match$/);
    await reader.click("aside .action", "Copy name");
    assert.equal(await reader.page.evaluate(() => getSelection().toString().trim()), name);
  },

  async writesTimesAsTheTextReportsDo(reader) {
    await reader.open("long");
    assert.match((await reader.texts("#findings p"))[0], /^Total: 120 min/);
    assert.deepEqual(await reader.phases("tbody tr"), ["a 120 min (100.0%)", "b 1.12 ms (0.0%)"]);
    await reader.open("halves");
    assert.deepEqual(await reader.phases("tbody tr"),
                     ["a 0.4688 ms (93.8%)", "b 0.0312 ms (6.2%)"]);
  },

  async leadsFromAnInstanceWithAnExpressionToItsTemplate(reader) {
    await reader.open("long");
    await reader.click("th .link", "f<(1>2)>");
    assert.deepEqual(await reader.causes("Its template"), ["720 s 10.0% f"]);
  },

  async leadsFromAnObjectToItsSource(reader) {
    await reader.open("long");
    await reader.click("th .link", "x/util.o");
    assert.deepEqual(await reader.causes("Source files of that name"),
                     ["60.0 min 50.0% x/util.cpp"]);
  },

  async saysWhyATemplateHasNoInstance(reader) {
    await reader.open("build");
    await reader.click("th .link", "std::is_same");
    assert.match((await reader.texts("aside .note"))[0], /spread over many quick ones/);
  },

  async leadsFromHeaderToItsIncludes(reader) {
    await reader.open("build");
    await reader.click(".cards .link", ".../");
    assert.deepEqual(await reader.causes("Included by"),
                     ["3.00 s 30.0% src/parser.cpp", "2.00 s 20.0% src/main.cpp"]);
    assert.deepEqual(await reader.causes("It includes"),
                     ["2.00 s 20.0% /usr/include/c++/12/regex"]);
    await reader.click("aside .link", "src/main.cpp");
    assert.match((await reader.causes("It includes"))[0], /^2.00 s 20.0% .*rules.h$/);
  },

  async showsEachChainOfIncludes(reader) {
    await reader.open("build");
    await reader.click(".cards .link", "/usr/include/c++/12/regex");
    assert.deepEqual(await reader.causes("Chains"), [
      "3.00 s 30.0% src/parser.cpp \u2192 rules.h \u2192 regex",
      "2.00 s 20.0% src/main.cpp \u2192 rules.h \u2192 regex",
    ]);
  },

  async saysWhyAHeaderHasNoIncluder(reader) {
    await reader.open("build");
    await reader.click("th .link", "/usr/include/stdio.h");
    assert.match((await reader.texts("aside .note"))[0], /keeps only its slowest includes/);
  },

  async keepsItsStateInTheAddress(reader) {
    await reader.open("vm");
    await reader.search("n");
    await reader.click(".flame button", "compile");
    await reader.click("aside .link", "gvn");
    const state = async () => [
      await reader.page.$eval("input", box => box.value),
      await reader.texts("aside h2"), await reader.widthOf("compile") === 100,
    ];
    const deepest = await state(), address = await reader.address();
    assert.deepEqual(deepest, ["n", ["gvn"], true]);
    await reader.back();
    assert.deepEqual(await state(), ["n", ["compile"], true]);
    await reader.back();
    assert.deepEqual(await state(), ["n", [], false]);
    await reader.back();
    assert.deepEqual(await state(), ["", [], false]);
    await reader.open("vm", address);
    assert.deepEqual(await state(), deepest);
    await reader.open("vm", "#panel=none&kind=phase&zoom=999");
    assert.deepEqual(await state(), ["", [], false]);
  },

  async opensThePanelOfEveryName(reader) {
    for (const name of ["clang", "gcc", "hotspot"]) {
      await reader.open(name);
      const [numOpened, faults] = await reader.page.evaluate(() => {
        const more = () => [...document.querySelectorAll("main .action")].find(
            button => button.checkVisibility());
        while (more())
          more().click();
        const buttons = new Map([...document.querySelectorAll("main .link")].map(
            button => [button.dataset.topic, button]));
        // Laying out the long tables for each panel would take minutes.
        document.querySelector("main").hidden = true;
        return [buttons.size, [...buttons.values()].filter(button => {
          button.click();
          const text = document.querySelector("aside").textContent;
          return !text.includes("Close") || /undefined(?!_)|NaN/.test(text);
        }).map(button => button.textContent)];
      });
      assert.ok(numOpened > 20);
      assert.deepEqual(faults, []);
    }
  },

  async keepsTheChosenRowInPlace(reader) {
    await reader.open("clang");
    const link = (await reader.page.$$("th .link")).at(-1);
    await link.scrollIntoView();
    const top = () => link.evaluate(node => Math.round(node.getBoundingClientRect().top));
    const before = await top();
    await link.click();
    assert.ok(Math.abs(await top() - before) <= 1);
  },

  async sortsWhatShowMoreShowed(reader) {
    await reader.open("big");
    await reader.click("main .action", "Show more");
    await reader.click("thead button", "Inclusive");
    assert.equal((await reader.phases()).length, 225);
  },

  async returnsTheFocusToTheGraph(reader) {
    await reader.open("vm");
    await reader.click(".flame button", "compile");
    await reader.click("aside .action", "Close");
    assert.equal(await reader.focused(), "compile");
  },

  async ranksByTheTimeUnderAPhase(reader) {
    await reader.open("nested");
    await reader.click("th .link", "optimize");
    assert.deepEqual(await reader.causes("Slowest in this phase, with the phases inside it"),
                     ["119 ms 58.9% big", "3.00 ms 1.5% small"]);
  },

  async saysWhichPartOfAPhaseAFrameIs(reader) {
    await reader.open("nested");
    await reader.click(".flame button", "verify");
    assert.deepEqual(await reader.texts(".flame + .status"),
                     ["verify: here 8.00 of 10.0 ms (4.0%), self 8.00 ms, count 1 of 3"]);
  },

  async keepsThingsOfOneNameApart(reader) {
    const titles = async address => {
      await reader.open("nested", address);
      return reader.texts("aside h3, aside .file");
    };
    assert.deepEqual(await titles("#panel=codegen&kind=group"),
                     ["Group totals", "Phases of this group, by self time"]);
    assert.deepEqual(await titles("#panel=codegen&kind=phase"),
                     ["Phase timing report", "Phases inside it"]);
    assert.equal((await titles("#panel=f&kind=work&file=z.c"))[0], "File: z.c");
    assert.deepEqual(await reader.texts("aside dd"), ["7.00 ms", "7.00 ms", "1"]);
  },

  async findsAPassAmongTheUnits(reader) {
    await reader.open("build");
    await reader.search("gvnpass");
    assert.ok((await reader.texts("section h2")).includes("Slowest units by phase"));
  },

  async showsOnlyWhatGCCMeasured(reader) {
    await reader.open("gcc");
    assert.ok(!(await reader.phases("thead th")).some(title => /Count|Recursive/.test(title)));
    await reader.search("phase opt");
    assert.deepEqual(await reader.phases(), ["phase opt and generate"]);
    assert.deepEqual(await reader.phases("tfoot tr"), []);
  },

  async answersAJITsQuestionsOnTheFirstScreen(reader) {
    await reader.open("hotspot");
    const facts = (await reader.texts("#findings > p strong")).join(" ");
    assert.match(facts, /Compiling:.*Warm-up:/);
    const titles = (await reader.texts(".cards h2")).join("; ");
    assert.match(titles, /Compile time.*Slowest compiles.*wasted.*again.*Deoptimised/);
    assert.ok(await (await reader.page.$$(".cards h2")).at(-1).isIntersectingViewport());
    // The log's stamps are 1 ms apart.
    assert.doesNotMatch((await reader.texts("main"))[0], /\d\.\d+ ms|\d [un]s/);
  },

  async marksTheEndOfWarmUpIfItCame(reader) {
    await reader.open("warm");
    assert.deepEqual(await reader.texts(".cards .mark"), ["warm-up ends: 20.0 ms"]);
    await reader.open("hotspot");
    assert.deepEqual(await reader.texts(".cards .mark"), []);
  },

  async selectsANameWhereItCannotCopy(reader) {
    await reader.open("build");
    await reader.page.evaluate(
        () => Object.defineProperty(navigator, "clipboard", {value: undefined}) && null);
    await reader.click(".cards .link", "GVNPass");
    await reader.click("aside .action", "Copy name");
    assert.equal(await reader.focused(), "Selected");
    assert.equal(await reader.page.evaluate(() => getSelection().toString().trim()), "GVNPass");
  },

  async selectsANameByDragging(reader) {
    await reader.open("build");
    const link = await reader.find(".cards .link", "GVNPass");
    const {x, y, width, height} = await link.boundingBox();
    const {mouse} = reader.page;
    await mouse.move(x + 1, y + height / 2);
    await mouse.down();
    await mouse.move(x + width - 1, y + height / 2, {steps: 4});
    await mouse.up();
    assert.equal(await reader.page.evaluate(() => getSelection().toString().trim()), "GVNPass");
    assert.deepEqual(await reader.texts("aside"), []);
  },

  async leadsFromGroupToPhases(reader) {
    await reader.open("build");
    await reader.click("th .link", "frontend");
    assert.deepEqual(await reader.causes("Phases of this group"),
                     ["4.00 s 40.0% parse header", "3.00 s 30.0% instantiate class"]);
  },

  async searchNarrowsAndSums(reader) {
    await reader.open("build");
    await reader.search(" CLASS ");
    assert.deepEqual(await reader.phases(), ["instantiate class"]);
    assert.deepEqual(await reader.phases("tfoot tr"), ["Total of the matches 3.00 s (30.0%)"]);
    assert.match((await reader.texts("#matches"))[0], /1, 3.00 s \(30.0%\)/);
    assert.deepEqual(await reader.texts(".flame button"),
                     ["matches: 3.00 s", "parse header", "instantiate class"]);
    assert.deepEqual(await reader.texts(".legend li"), ["instantiate class"]);
    await reader.page.keyboard.type("x");
    assert.deepEqual(await reader.texts("#matches, section"), ["No name matches."]);
    await reader.press("Escape");
    assert.equal((await reader.phases()).length, 5);
  },

  async stacksTheSeries(reader) {
    await reader.open("build");
    assert.deepEqual(await reader.page.$$eval(".stack > :first-child > *",
                                              parts => parts.map(part => part.style.height)),
                     ["75%", "25%"]);
    await reader.page.focus(".stack");
    await reader.press("ArrowRight");
    assert.deepEqual(await reader.texts(".plot ~ .status"),
        ["From 2.00 s: parse header 1.00 s, instantiate class 2.00 s, GVNPass 500 ms"]);
    assert.deepEqual(await reader.texts(".gauge figcaption"), ["queue (peak: 4)"]);
  },

  async zoomsAndSortsByKeyboard(reader) {
    await reader.open("vm");
    assert.equal(await reader.widthOf("gvn"), 37);
    await reader.page.focus(".flame [tabindex='0']");
    await reader.press("ArrowDown", "ArrowRight");
    assert.deepEqual(await reader.texts(".flame + .status"),
                     ["compile: 40.0 ms (40.0%), self 1.00 ms, count 3"]);
    await reader.press("Enter", "ArrowDown", "Enter");
    assert.deepEqual(await reader.texts("aside h2"), ["gvn"]);
    assert.equal(await reader.widthOf("gvn"), 100);
    await reader.press("Escape");
    assert.equal(await reader.widthOf("verify [jit]"), 5);
    await reader.press("Escape");
    assert.equal(await reader.widthOf("gvn"), 37);

    await reader.press("Tab", "Tab", "Tab", "Enter");
    assert.equal(await reader.focused(), "Inclusive");
    assert.deepEqual((await reader.phases()).slice(0, 3), ["run", "compile", "gvn"]);
    await reader.press("Enter");
    assert.equal((await reader.phases()).at(-1), "run");
    assert.equal((await reader.page.$$(".bars div[title$=': 1']")).length, 3);
  },

  async graphHasTheTablesTotal(reader) {
    await reader.open("overlap");
    assert.equal((await reader.texts(".flame button"))[0], "all: 1.02 s");
    assert.match((await reader.phases("tfoot tr"))[0], /^Total 1.02 s/);
    assert.equal((await reader.texts(".flame ~ .note")).at(-1),
                 "The phases overlap: they add up to 1.21 s.");
  },

  async namesStayText(reader) {
    await reader.open("names");
    const script = "</script><script>alert(1)</script>";
    assert.equal((await reader.phases())[0], script);
    await reader.click(".flame button", script);
    assert.deepEqual(await reader.texts("aside h2"), [script]);
    assert.equal((await reader.page.$$("img, b, i")).length, 0);
  },

  async keepsALowerBoundThatIsBelowTheClocksStep(reader) {
    await reader.open("coarse");
    assert.match((await reader.texts(".cards .time")).join(), /\u2265400 [u\u00b5]s/);
  },

  async staysSmallWithManyNodes(reader) {
    await reader.open("big");
    assert.ok(await reader.page.evaluate(() => document.querySelectorAll("*").length) < 2000);
    await reader.click(".flame button", "p000008");
    await reader.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
    assert.equal(await reader.focused(), "p081111");
    await reader.search("099999");
    assert.deepEqual(await reader.phases(), ["p099999"]);
  },

  async followsTheColourScheme({page}) {
    // Only Chromium can change it for one page.
    if (browserName !== "chromium")
      return;
    for (const [value, colour] of [["dark", "rgb(20, 24, 29)"], ["light", "rgb(255, 255, 255)"]]) {
      await page.emulateMediaFeatures([{name: "prefers-color-scheme", value}]);
      assert.equal(
          await page.evaluate(() => getComputedStyle(document.body).backgroundColor), colour);
    }
  },

  async fitsAPhone(reader) {
    await reader.page.setViewport({width: 400, height: 800});
    await reader.open("build");
    await reader.click(".cards .link", ".../");
    assert.deepEqual(await reader.page.evaluate(() => {
      const {scrollWidth, clientWidth} = document.documentElement;
      const cut = [...document.querySelectorAll(".link, aside h2")].filter(
          node => node.getBoundingClientRect().right > clientWidth);
      return [scrollWidth - clientWidth, cut.length];
    }), [0, 0]);
  },
};

withPage(async page => {
  for (const name of chosen.length ? chosen : Object.keys(tests)) {
    console.log(name);
    await tests[name](new Reader(page)).catch(error => {
      console.error(error);
      process.exitCode = 1;
    });
  }
}, browserName);
