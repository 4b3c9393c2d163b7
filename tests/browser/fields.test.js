// What the page makes of the things that people type and paste.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import {
  choose,
  copyWith,
  enter,
  field,
  launch,
  open,
  openView,
  press,
  see,
  seeHeading,
  unfold,
  visit,
} from "../support/browser.js";
import { until } from "../support/cli.js";
import { GitHub, REPO, TOKEN } from "../support/github.js";
import { site } from "../support/site.js";
import { OWN, starterProject } from "../support/starter.js";

const browser = await launch();
after(() => browser.close());

function catalogOf(model) {
  return [
    "version = 1",
    "devices.d = {}",
    "configs.c = {}",
    `families = [{ models = ["${model}"] }]`,
    `suites.all.models = ["${model}"]`,
  ].join("\n");
}

function linkOf(page) {
  return Object.fromEntries(new URL(page.url()).searchParams);
}

describe("a catalog", () => {
  test("comes from a URL, a repository or a file", async (t) => {
    const files = { "own.toml": catalogOf("from_url") };
    const { page, github, write, folder } = await visit(t, browser, "?catalog=own.toml", files);
    const matrix = page.getByRole("table");
    const fileInput = page.getByLabel("Choose a catalog file");

    await press(page, "Start from the all suite");
    await see(matrix, "from_url");

    github.files["benchmatrix.toml"] = catalogOf("from_repo");
    await page.getByText("Load another catalog").click();
    await page.getByLabel("From a repository").fill(REPO);
    await page.keyboard.press("Enter");
    await see(matrix, "from_repo");

    write("bad.toml", "version = 1\nmodles = 1");
    await fileInput.setInputFiles(join(folder, "bad.toml"));
    await see(page.getByRole("alert"), "line 2: Unknown key 'modles'");

    write("good.toml", catalogOf("from_file"));
    await fileInput.setInputFiles(join(folder, "good.toml"));
    await see(matrix, "from_file");
  });

  test("that lacks the request's platform, suite or param lets each be removed", async (t) => {
    const link = "?catalog=own.toml&os=ios&suite=nightly&set=num_runs=7&models=m";
    const { page } = await visit(t, browser, link, { "own.toml": catalogOf("m") });
    await seeHeading(page, "This request can't run yet");

    await press(page, "ios");
    await press(page, "nightly");
    await field(page, "num_runs").fill("");

    await seeHeading(page, "1 job");
    assert.deepEqual(linkOf(page), { catalog: "own.toml", models: "m" });
  });

  test("is read again by a second Load", async (t) => {
    const files = { "own.toml": catalogOf("before") };
    const { page } = await visit(t, browser, "?suite=all", files);
    await unfold(page, "Load another catalog");
    await enter(page, "From a URL", "own.toml");
    await see(page.getByRole("table"), "before");

    files["own.toml"] = catalogOf("after");
    await enter(page, "From a URL", "own.toml");
    await see(page.getByRole("table"), "after");
  });

  test("from a file is still there after Back, and is asked for after a reload", async (t) => {
    const { page, write, folder } = await visit(t, browser, "?suite=all");
    write("own.toml", catalogOf("from_file"));
    await unfold(page, "Load another catalog");
    await page.getByLabel("Choose a catalog file").setInputFiles(join(folder, "own.toml"));
    await see(page.getByRole("table"), "from_file");

    await openView(page, "Run");
    await openView(page, "Request");
    await choose(page, "Catalog", "executorch");
    await page.goBack();
    await page.goBack();
    await see(page.getByRole("table"), "from_file");

    await page.reload();
    await see(page.getByRole("alert"), "Choose the file again");
  });
});

describe("a reload keeps", () => {
  test("a deployer's default cleared", async (t) => {
    const github = await GitHub.start(t);
    const index = `<!doctype html><script type="module" src="benchmatrix.js"></script>
      <div data-benchmatrix-page models="mv3"></div>`;
    const page = await open(t, browser, await site(t, github.url, { "index.html": index }));

    await press(page, "Remove mv3");
    await see(page, "Pick a model");
    await page.reload();
    await see(page, "Pick a model");
  });

  test("a typed API URL, which no link carries", async (t) => {
    const { page } = await visit(t, browser, "?view=run");
    const enterprise = await GitHub.start(t, "/api/v3");

    await unfold(page, "GitHub Enterprise");
    await enter(page, "API URL", enterprise.url);
    await page.reload();

    await see(page, `It is sent only to ${enterprise.origin}`);
    assert.deepEqual(linkOf(page), { view: "run" });
  });
});

test("a kept token is forgotten, though the API has changed since", async (t) => {
  const { page } = await visit(t, browser, "?view=run");
  const enterprise = await GitHub.start(t);
  const kept = () => page.evaluate(() => JSON.stringify(sessionStorage));

  await field(page, "Token").fill(TOKEN);
  await page.getByLabel("Keep the token").check();
  await unfold(page, "GitHub Enterprise");
  await enter(page, "API URL", enterprise.url);
  assert.ok((await kept()).includes(TOKEN));

  await page.getByLabel("Keep the token").uncheck();
  await press(page, "Back to the usual API");
  assert.equal(await kept(), "{}");
  assert.equal(await field(page, "API URL").inputValue(), "");
});

describe("an address of a repository", () => {
  const addresses = {
    [`https://me:${TOKEN}@git.test/${REPO}.git`]: { repo: REPO },
    [`git@git.test:${REPO}.git`]: { repo: REPO },
    [`https://git.test/${REPO}/tree/fix/cache`]: { repo: REPO, branch: "fix/cache" },
  };

  test("gives the link its name and branch, and nothing else", async (t) => {
    const { page, url } = await visit(t, browser, "");

    for (const [address, link] of Object.entries(addresses)) {
      await page.goto(url);
      await field(page, "Repository").fill(address);

      await until(() => linkOf(page).repo);
      assert.deepEqual(linkOf(page), link);
      assert.equal(await copyWith(page, "Copy link"), page.url());
    }
  });

  test("puts no part of a password in the link while it is typed", async (t) => {
    const { page } = await visit(t, browser, "");
    const links = [];
    page.on("framenavigated", (frame) => links.push(frame.url()));

    await field(page, "Repository").pressSequentially(`https://me:hunter2@git.test/${REPO}`);
    await until(() => linkOf(page).repo === REPO);

    assert.deepEqual(
      links.filter((link) => link.includes("hun")),
      [],
    );
  });
});

test("half a token is never sent", async (t) => {
  const { page, github } = await visit(t, browser, `?view=run&repo=${REPO}`);
  const tokensSent = () => new Set(github.requests.map(({ headers }) => headers.authorization));
  await see(page, "has no runs");

  // The pause is longer than the one that the page waits out after typing.
  await field(page, "Token").pressSequentially(TOKEN.slice(0, 2), { delay: 700 });
  await field(page, "Token").pressSequentially(TOKEN.slice(2));
  await field(page, "Token").blur();

  await until(() => tokensSent().size > 1);
  assert.deepEqual([...tokensSent()], [undefined, `Bearer ${TOKEN}`]);
});

test("half a hub id finds the whole one, and a phone is found by its usual name", async (t) => {
  const { page } = await visit(t, browser, "");

  await page.getByRole("combobox", { name: "Models" }).fill("Qwen/Qw");
  await page.keyboard.press("Enter");
  await page.getByRole("combobox", { name: "Devices" }).fill("Pixel 8 Pro");
  await page.keyboard.press("Enter");

  await until(() => linkOf(page).devices);
  assert.equal(linkOf(page).models, "Qwen/Qwen3-0.6B");
  assert.match(page.url(), /devices=google_pixel_8\+pro_public$/);
});

test("a branch against itself gets a note", async (t) => {
  const { page, go } = await starterProject(t, browser);

  await go(`${OWN}&models=mlp_small&branch=main&against=main`);

  await see(page.locator(".note.warn"), "the same code");
});

test("a refusal names fields, and no flag", async (t) => {
  const { page, url } = await visit(t, browser, "");
  const refused = [
    "models=mv3&configs=qnn_q8&os=ios",
    "models=mv3&os=nope",
    "models=mv3&devices=nope",
    "models=mv3&configs=nope",
    "models=mv3&delegates=nope",
    "models=mv3&exclude=*:*:*",
    "models=mv3&set=nope",
    "models=mv3&set=nope=1",
    "models=mv3&repeat=3",
    "models=mv3&against=main&repeat=many",
    "models=mv3&against=main&repeat=900",
    "models=mv3&against=main&branch=main",
    "models=mv3&bisect=true",
    "models=mv3&strict=perhaps",
    "models=nope&strict=true",
    "models=mv3,dl3&exclude=mv3:qnn_q8:*&branch=main",
    "suite=nope",
    "view=run&run=nope",
    "view=results&src=100",
  ];

  for (const query of refused) {
    await page.goto(`${url}?${query}`);
    await page.getByRole("alert").first().waitFor();
    assert.doesNotMatch(await page.locator("main").innerText(), /\B--[a-z]/, query);
  }
});
