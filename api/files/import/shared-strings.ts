import { LIMITS } from '../../core/limits';
import { cellTooLong, tooLarge } from './xlsx-archive';

const END_BYTES = 4;

/**
 * A workbook's distinct texts. They are kept as bytes: as strings they would each pin the piece of XML that they were
 * cut from. Texts fill one buffer from the front, and their ends from the back; the untouched middle takes no memory.
 */
export class SharedStrings {
  private readonly bytes: Buffer;
  private count = 0;

  constructor(xmlBytes: number) {
    // A byte that is not UTF-8 is read as U+FFFD, which has three.
    this.bytes = Buffer.allocUnsafe(Math.min(3 * xmlBytes, LIMITS.xlsxTextBytes));
  }

  push(text: string): void {
    // Every cell may refer to one text, so a few bytes of a sheet would otherwise unpack to gigabytes.
    if (text.length > LIMITS.xlsxCellCharacters) throw cellTooLong();
    const start = this.endOf(this.count - 1);
    const end = start + Buffer.byteLength(text);
    if (end > this.placeOfEnd(this.count)) {
      throw tooLarge(`Its distinct texts are over ${LIMITS.xlsxTextBytes / 1024 ** 2} MB.`);
    }
    this.bytes.write(text, start);
    this.bytes.writeUInt32LE(end, this.placeOfEnd(this.count++));
  }

  at(index: number): string | undefined {
    if (!Number.isInteger(index) || index < 0 || index >= this.count) return undefined;
    return this.bytes.toString('utf8', this.endOf(index - 1), this.endOf(index));
  }

  private endOf(index: number): number {
    return index < 0 ? 0 : this.bytes.readUInt32LE(this.placeOfEnd(index));
  }

  private placeOfEnd(index: number): number {
    return this.bytes.length - END_BYTES * (index + 1);
  }
}
