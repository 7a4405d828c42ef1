// Runs a function on a page of the installed Chromium, with no network. Script
// errors, dialogs and requests for anything but a file make the run fail.
const {execSync} = require("child_process");
const {chromium} = require("playwright-core");

module.exports = async function withPage(body) {
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: ["--disable-gpu", "--disable-quic",
           "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  const fail = problem => {
    console.error(problem);
    process.exitCode = 1;
  };
  try {
    const page = await browser.newPage({offline: true});
    page.setDefaultTimeout(120000);
    page.on("pageerror", fail);
    page.on("dialog", dialog => {
      fail(`dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("request", request => {
      if (!/^(file|data|blob):/.test(request.url()))
        fail(`request: ${request.url()}`);
    });
    await body(page);
  } finally {
    await browser.close();
  }
};
