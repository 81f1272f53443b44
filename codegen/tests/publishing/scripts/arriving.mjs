// Follows broken links into the site in SITE, and into the same one in BASED, which was built for the path /errors/.
import assert from "node:assert/strict";
import { host, visit } from "./visit.mjs";

const { SITE, BASED } = process.env;
const atRoot = await host(SITE, "/");
const atBase = await host(BASED, "/errors/");
const elsewhere = await host(SITE, "/some/base/");
const places = [
  ["at a host's root", atRoot, `${atRoot}errors/`],
  ["at its base path", atBase, atBase],
  ["under a path that it was not told of", elsewhere, `${elsewhere}errors/`],
];
const isStyled = (page) => page.waitForFunction(() => getComputedStyle(document.body).display === "flex");

for (const [place, root, codes] of places) {
  visit(`a broken link leads to its code ${place}`, root, async (page) => {
    const endings = ["heph-idemp-409", "HEPH-IDEMP-409.", "HEPH-IDEMP-409%22,%22status", "heph_idemp_409.html"];
    for (const address of [...endings.map((it) => codes + it), `${root}HEPH-IDEMP-409`, `${root}a/b/c/HEPH-IDEMP-409/`]) {
      await page.goto(address, { waitUntil: "commit" });
      await page.waitForURL(`${codes}HEPH-IDEMP-409/`);
    }
    await page.goto(`${codes}typed-pay-400#how-to-fix`, { waitUntil: "commit" });
    await page.waitForURL(`${codes}TYPED-PAY-402/#how-to-fix`);
  });

  visit(`an unknown code is offered near ones and search ${place}`, `${codes}HEPH-IDEMP-499`, async (page) => {
    await isStyled(page);
    assert.equal(await page.getAttribute("#near a >> nth=0", "href"), `${codes}HEPH-IDEMP-409/`);
    assert.equal(await page.locator("text=all codes").evaluate((link) => link.href), root);
    await page.fill("#query", "insufficient funds");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${codes}TYPED-PAY-402/`);
  });
}

visit("an attribute's name is followed only within its own folder", `${atRoot}http.request.header`, async (page) => {
  await page.waitForSelector("#near a");
  await page.goto(`${atRoot}attributes/http.request.header`, { waitUntil: "commit" });
  await page.waitForURL(`${atRoot}attributes/#attribute-http.request.header`);
});

for (const [place, root, codes] of places.slice(0, 2)) {
  visit(`without scripts or a slash, links lead where they do with both ${place}`, root, async (page) => {
    const links = async (address) => {
      await page.goto(address);
      const all = await page.$$eval("[href]:not(base, [href^='#'])", (all) => all.map((link) => link.href));
      assert.ok(all.includes(`${root}assets/site.css`), address);
      return all;
    };
    for (const folder of [root, `${codes}TYPED-PAY-402/`, `${root}statuses/`, `${root}events/`, `${root}events/unit.minibar_restocked/`]) {
      assert.deepEqual(await links(folder.slice(0, -1)), await links(folder));
    }
    await links(`${root}a/b/nothing`);
    await page.goto(`${codes}TYPED-PAY-400`, { waitUntil: "commit" });
    await page.waitForURL(`${codes}TYPED-PAY-402/`);
  }, { javaScriptEnabled: false });
}
