import { render } from "preact";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/build.css";
import "./styles/write.css";
import "./styles/ask.css";
import "./styles/play.css";
import { App } from "./views/app";
import { arrive } from "./work/arriving";
import { keepChecking } from "./work/checking";
import { keepSaving } from "./work/saving";

keepSaving();
keepChecking();
render(<App />, document.getElementById("app") as HTMLElement);
void arrive();
