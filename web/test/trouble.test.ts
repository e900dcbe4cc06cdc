/** Bad input, untrusted addresses, and browsers that let the page down. */

import assert from "node:assert/strict";
import { ENDLESS, pageTest, type Tab, TINY } from "./tab.ts";

const MARKUP = "<img id=intruder src=x onerror=alert(1)></script></svg>";

/** Notes which workers are asked to simulate, and lets a test tamper with each such call. */
async function interceptRuns(tab: Tab, harm: "none" | "crash" | "end" | "silence"): Promise<void> {
  await tab.page.addInitScript((harm) => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, message: { name?: string }) {
      const isRun = message.name === "simulate";
      const isHarmed = isRun && harm !== "none" && !document.body.dataset.healed;
      if (isRun) document.body.dataset.simulated = "yes";
      if (isHarmed && harm === "crash") this.dispatchEvent(new ErrorEvent("error"));
      if (isHarmed && harm === "end") this.terminate();
      if (!isHarmed) send.call(this, message);
    };
  }, harm);
}

pageTest(
  "bad input gets the library's message beside its field, and the results stay",
  async (tab) => {
    await tab.open(TINY);
    const results = await tab.shows("of 4 runs");
    const summary = await tab.file("summary.csv");
    await tab.enter("Density", "2");
    const field = tab.page.locator(".field", { has: tab.field("Density") });
    await field
      .getByRole("alert")
      .getByText("2 is out of range; give a number from 0 to 1")
      .waitFor();
    assert.equal(await tab.field("Density").getAttribute("aria-invalid"), "true");
    assert.equal(await tab.status.innerText(), results);
    assert.deepEqual(await tab.file("summary.csv"), summary);
    assert.equal(await tab.hash, TINY);
    await tab.enter("Density", "20%");
    await tab.shows("density 0.2");
    assert.equal(await tab.alert.count(), 0);
  },
);

pageTest("the text of an address stays text", async (tab) => {
  const text = encodeURIComponent(MARKUP);
  for (const hash of [`rule=${text}`, `${text}=1`, `boundary=${text}`]) {
    await tab.page.goto("about:blank");
    await tab.open(hash);
    assert.match(await tab.alert.innerText(), /<img id=intruder/);
    assert.equal(await tab.page.locator("#intruder").count(), 0);
  }
  // A pattern's name goes on into the closing lines, the charts and the commands.
  await tab.open(`cells=3o!&pattern=${text}&generations=9`);
  await tab.shows("<img id=intruder");
  assert.equal(await tab.page.locator("#intruder").count(), 0);
  assert.doesNotMatch((await tab.file("population.svg")).toString(), /<img/);
  assert.equal(await tab.page.locator("#command").innerText(), "soupstat run experiment.toml");
});

pageTest("an address cannot name a file, and a broken one can be left behind", async (tab) => {
  const cases = { "pattern=soupstat.html": "soupstat.html", "worlds=a.npy": "a.npy" };
  for (const [hash, words] of Object.entries({
    ...cases,
    "out=here": "out",
    "%E0%=%": "unknown",
  })) {
    await tab.open(hash);
    await tab.alert.filter({ hasText: words }).waitFor();
    assert.equal(await tab.status.innerText(), "");
  }
  await tab.enter("Runs", "2");
  await tab.shows("of 2 runs");
});

pageTest("a key in another spelling is kept through an edit", async (tab) => {
  await tab.open("Size=10&until_settled");
  await tab.shows("Mean lifespan");
  await tab.enter("Runs", "3");
  assert.match(await tab.shows("of 3 runs"), /Mean lifespan.*10x10/s);
});

pageTest("an address starts no long job unasked", async (tab) => {
  await interceptRuns(tab, "none");
  await tab.open(ENDLESS);
  await tab.state("asking");
  await tab.button("Cancel").click();
  await tab.state("idle");
  assert.equal(await tab.page.locator("body").getAttribute("data-simulated"), null);
});

pageTest("cancelling a long job goes back to the settings of the results", async (tab) => {
  await tab.open("runs=2&size=300&generations=2001&every=200");
  await tab.shows("of 2 runs");
  await tab.enter("Runs", "1e6");
  await tab.state("asking");
  await tab.button("Cancel").click();
  assert.equal(await tab.field("Runs").inputValue(), "2");
  assert.match(await tab.hash, /^runs=2&/);
});

pageTest(
  "a job too large for the memory is refused, with the command that can do it",
  async (tab) => {
    await interceptRuns(tab, "none");
    await tab.open("runs=1e9");
    assert.match(await tab.alert.innerText(), /memory.*soupstat run --runs 1e9/s);
    assert.equal(await tab.page.locator("body").getAttribute("data-simulated"), null);
  },
);

for (const harm of ["crash", "end", "silence"] as const) {
  pageTest(`a worker's ${harm} gives an error, and the page goes on`, async (tab) => {
    await interceptRuns(tab, harm);
    if (harm === "silence") await tab.page.clock.install();
    await tab.open(TINY);
    await tab.page.locator("body[data-simulated]").waitFor();
    if (harm === "silence") await tab.page.clock.runFor("06:00");
    assert.match(await tab.alert.innerText(), /A worker stopped/);
    await tab.page.evaluate(() => document.body.setAttribute("data-healed", "yes"));
    await tab.enter("Runs", "5");
    await tab.shows("of 5 runs");
  });
}

pageTest("a browser without vector instructions is told so", async (tab) => {
  await tab.page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await tab.open();
  assert.match(await tab.alert.innerText(), /lacks WebAssembly's vector instructions/);
});
