const LOG_GAP_MS = 5000;

/** Writes to stderr. A terminal gets one line that changes; a log gets it now and then. */
export class Progress {
  private loggedAt = Date.now();

  show(line: string): void {
    const { stderr } = process;
    if (stderr.isTTY) stderr.write(`\r\x1b[K${printable(line).slice(0, stderr.columns - 1)}`);
    else if (Date.now() - this.loggedAt >= LOG_GAP_MS) this.say(line);
  }

  say(...lines: string[]): void {
    this.loggedAt = Date.now();
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${lines.map(printable).join('\n')}\n`);
  }
}

/** Names and headings come from files, and must not steer the terminal. */
const printable = (line: string) => line.replace(/\p{Cc}/gu, ' ');
