/** Whatever puts work at risk, and passing notices. */

import { outline } from "../work/checking";
import { complain, dismiss, notices } from "../work/notices";
import { project } from "../work/project";
import { conflict, elsewhere, failure, settle } from "../work/saving";
import { downloadProject } from "../work/transfer";
import { Button } from "./parts/button";

export function Alerts() {
  const open = project.value;
  return (
    <div class="alerts" role="alert">
      {conflict.value && (
        <div class="alert danger">
          <p>
            <strong>{conflict.value.path}</strong> was also changed {elsewhere}. Which version do
            you want? The other one goes into the history.
          </p>
          <Button onClick={() => settle("mine").catch(complain)}>Keep mine</Button>
          <Button onClick={() => settle("theirs").catch(complain)}>Take the other</Button>
        </div>
      )}
      {failure.value && open && (
        <div class="alert danger">
          <p>
            <strong>Your changes are not saved.</strong> {failure.value}
          </p>
          <Button onClick={() => downloadProject(open, outline.value?.id ?? "homebrew")}>
            Download your work
          </Button>
        </div>
      )}
      {notices.value.map((text) => (
        <div class="alert" key={text}>
          <p>{text}</p>
          <Button onClick={() => dismiss(text)}>Dismiss</Button>
        </div>
      ))}
    </div>
  );
}
