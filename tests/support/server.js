// Servers on loopback that last as long as a test.
import { createServer } from "node:http";

/** Serves on a free loopback port until the test ends, and gives the origin. */
export async function listen(t, handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Takes the place of a test's `t` in a script that uses these helpers. */
export class Cleanup {
  #steps = [];

  after(step) {
    this.#steps.push(step);
  }

  run() {
    for (const step of this.#steps) step();
  }
}
