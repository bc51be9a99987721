/** What an entry comes to: its price, its figures, what is left to spend, and its card. */

import type { Form, Project } from "../../compiler/protocol";
import { Paper } from "../parts/paper";
import { Problems } from "../parts/problems";
import { plural } from "../parts/words";

export function Price({ form }: { form: Form }) {
  return (
    <p class="price" role="status">
      {form.problems.length > 0 && (
        <span class="mistakes">{plural(form.problems.length, "problem")}</span>
      )}
      {form.price && (
        <>
          {form.price.label} <strong>{form.price.value}</strong>
        </>
      )}
    </p>
  );
}

/** For a narrow screen, where the summary is far below. */
export function Left({ form }: { form: Form }) {
  const figures = form.budgets.map(({ label, left }) => `${label} ${left}`);
  return figures.length ? <p class="left">Left: {figures.join(" · ")}</p> : null;
}

export function Summary({ form, of }: { form: Form; of: Project }) {
  return (
    <aside class="summary" aria-label="What it comes to">
      {form.problems.length > 0 && <Problems problems={form.problems} of={of} />}
      {form.budgets.length > 0 && (
        <table class="sum">
          <caption>Left to spend</caption>
          <tbody>
            {form.budgets.map(({ label, spent, left, over }) => (
              <tr key={label} class={over ? "over" : undefined}>
                <th scope="row">
                  {label} <span class="quiet">{spent}</span>
                </th>
                <td>{left}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {form.price && (
        <table class="sum">
          <caption>How it adds up</caption>
          <tbody>
            {form.price.sum.map(([what, amount]) => (
              <tr key={what}>
                <th scope="row">{what}</th>
                <td>{amount}</td>
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row">{form.price.label}</th>
              <td>{form.price.value}</td>
            </tr>
          </tfoot>
        </table>
      )}
      {form.card ? (
        <Paper html={form.card} title={`The card of ${form.name}`} only=".card" />
      ) : (
        <dl class="figures">
          {form.figures.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <figure class="source">
        <figcaption>As it is written in {form.path}</figcaption>
        <pre>{form.source}</pre>
      </figure>
    </aside>
  );
}
