type Props = { label: string; headings: string[]; rows: string[][] };

/** A table whose first cell names each row. It scrolls sideways if it must. */
export function Figures({ label, headings, rows }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
    <section class="scrolling" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((words, at) => (
              <th key={at} scope="col">
                {words}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((words, at) => (
                <td key={at}>{words}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
