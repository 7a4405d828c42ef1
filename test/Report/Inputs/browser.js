// Runs a function on a page of an installed browser, with no network. Script
// errors, dialogs and requests for anything but a file make the run fail.
const {execSync} = require("child_process");
const puppeteer = require("puppeteer-core");

const BROWSERS = {
  "chromium": {
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update",
           "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
           // Chromium refuses to start its sandbox as root.
           ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
  },
  "firefox-esr": {browser: "firefox", extraPrefsFirefox: {"network.dns.disabled": true}},
};
const PATIENCE_MS = 300000;

module.exports = async function withPage(body, name = "chromium") {
  const browser = await puppeteer.launch({
    ...BROWSERS[name],
    executablePath: execSync(`command -v ${name}`).toString().trim(),
    defaultViewport: {width: 1280, height: 800},
    timeout: PATIENCE_MS,
    protocolTimeout: PATIENCE_MS,
  });
  const fail = problem => {
    console.error(problem);
    process.exitCode = 1;
  };
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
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
