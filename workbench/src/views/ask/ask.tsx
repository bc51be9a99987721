/** The three long questions. */

import { signal } from "@preact/signals";
import { outline } from "../../work/checking";
import { NoOutline } from "../parts/empty";
import { Segments } from "../parts/fields";
import { BalanceView } from "./balance";
import { OddsView } from "./odds";
import { PlaytestView } from "./playtest";

const topic = signal<"odds" | "balance" | "playtest">("odds");

export function Ask() {
  if (!outline.value) return <NoOutline />;
  const View = { odds: OddsView, balance: BalanceView, playtest: PlaytestView }[topic.value];
  return (
    <div class="column ask">
      <Segments
        label="What to ask"
        value={topic.value}
        options={[
          ["odds", "Odds"],
          ["balance", "Balance"],
          ["playtest", "Playtest"],
        ]}
        onChange={(chosen) => {
          topic.value = chosen;
        }}
      />
      <View outline={outline.value} />
    </div>
  );
}
