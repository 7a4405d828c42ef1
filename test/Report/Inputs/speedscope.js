// Opens a file in speedscope, and prints the table of its Sandwich view.
const fs = require("fs");
const withPage = require("./browser.js");

withPage(async page => {
  const path = process.argv[2];
  const app = require.resolve("speedscope/dist/release/index.html");
  // This is how speedscope's own command hands a file over.
  const loader = `${path}.js`;
  fs.writeFileSync(loader, `speedscope.loadFileFromBase64("profile", "${
      fs.readFileSync(path, "base64")}")`);
  await page.goto(`file://${app}#localProfilePath=${loader}&view=sandwich`);
  await page.waitForSelector("tr:has(td)");
  for (const row of await page.$$eval("tr:has(td)", rows => rows.map(r => r.innerText)))
    console.log(row.replace(/\s+/g, " "));
});
