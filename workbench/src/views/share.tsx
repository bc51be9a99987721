/** Ways to pass the work on, and to go back in it. */

import { useEffect, useState } from "preact/hooks";
import { boot } from "../boot";
import type { Project } from "../compiler/protocol";
import { outline } from "../work/checking";
import { type Version, versionsOf } from "../work/keepsakes";
import { complain, notify } from "../work/notices";
import { change, project, projectId } from "../work/project";
import { linkTo, pageWith } from "../work/sharing";
import { when } from "../work/shelves";
import { download, downloadProject } from "../work/transfer";
import { Button } from "./parts/button";

export function Share() {
  const open = project.value as Project;
  const name = outline.value?.id ?? "homebrew";
  const [packing, setPacking] = useState(false);

  async function sendPage() {
    setPacking(true);
    await pageWith(open).then((page) => download(`${name}.html`, page), complain);
    setPacking(false);
  }

  return (
    <div class="column">
      <h2>Share</h2>
      <div class="tiles">
        <section class="panel">
          <h3>The whole workbench</h3>
          <p>
            One file, with your homebrew in it. A friend opens it in a browser, even offline, and
            can read, build and play. It holds the game master's secrets too.
          </p>
          <Button class="primary" disabled={packing} onClick={sendPage}>
            {packing ? "Packing… the first takes a minute" : "Download one page"}
          </Button>
        </section>
        <section class="panel">
          <h3>Your files</h3>
          <p>
            The text that everything is made from. Keep it as a backup, or open it anywhere else.
          </p>
          <Button onClick={() => downloadProject(open, name)}>Download the files</Button>
        </section>
        <section class="panel">
          <h3>A link</h3>
          {boot.home === "site" ? (
            <Link address={linkTo(open)} />
          ) : (
            <p>
              Links need the workbench on a web site.{" "}
              <code>rulewright workbench --export site</code> makes a folder to put on one.
            </p>
          )}
        </section>
      </div>
      <History />
      <details class="notices">
        <summary>Licences of the libraries in this page</summary>
        <pre>{document.querySelector<HTMLTemplateElement>("#notices")?.content.textContent}</pre>
      </details>
    </div>
  );
}

function Link({ address }: { address: string }) {
  const copy = () =>
    navigator.clipboard.writeText(address).then(() => notify("The link is copied."), complain);
  return (
    <>
      <p>The link itself carries your homebrew. Nothing is uploaded.</p>
      <p class="row">
        <input readOnly aria-label="The link" value={address} />
        {"clipboard" in navigator && <Button onClick={copy}>Copy</Button>}
      </p>
    </>
  );
}

function History() {
  const [versions, setVersions] = useState<Version[]>([]);
  useEffect(() => {
    versionsOf(projectId.value).then(setVersions, () => setVersions([]));
  }, [project.value]);

  function restore({ path, text, time }: Version) {
    change({ [path]: text }, "Before you went back");
    notify(`${path} is as it was on ${when(time)}. What you had is in the history.`);
  }

  return (
    <section class="history">
      <h2>History</h2>
      {!versions.length && <p class="quiet">Earlier versions will be listed here as you edit.</p>}
      {versions.map((each) => (
        <details key={`${each.time} ${each.path} ${each.why}`}>
          <summary>
            {when(each.time)} · {each.path} · <span class="quiet">{each.why}</span>
          </summary>
          <p class="row">
            <Button onClick={() => restore(each)}>Go back to this</Button>
            <Button onClick={() => download(each.path, each.text)}>Download it</Button>
          </p>
          <pre>{each.text}</pre>
        </details>
      ))}
    </section>
  );
}
