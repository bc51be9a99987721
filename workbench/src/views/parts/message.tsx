/** One of the compiler's messages, in which backticks stand around code. */
export function Message({ words }: { words: string }) {
  return <>{words.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}
