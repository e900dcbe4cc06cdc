/** The script of the page. */

import { App } from "./app.ts";
import { loadProgram } from "./compute/program.ts";
import { withRemote } from "./compute/remote.ts";
import { asFailure } from "./failure.ts";
import { showAlert } from "./view/alert.ts";
import { part } from "./view/dom.ts";

async function start(): Promise<void> {
  const program = await loadProgram();
  const catalogue = await withRemote(program, (remote) => remote.call("catalogue"));
  part("version").textContent = catalogue.version;
  new App(program, catalogue);
}

start().catch((thrown) => {
  document.body.dataset.state = "broken";
  showAlert(asFailure(thrown).message);
});
