import { Readable } from 'node:stream';
import { Parser } from 'saxen';
import { fromRandomAccessReaderPromise, RandomAccessReader, type Entry, type ZipFile } from 'yauzl';
import { UserError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { FileError } from '../problems';
import { piecesOf, type SourceFile } from './source-file';

/** Element names come without their namespace prefix. */
export interface XmlHandlers {
  open(name: string, attributes: () => Record<string, string | undefined>, decode: (text: string) => string): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_PARTS = 20_000;

/** yauzl's own reader would close the file, which is not its to close. */
class SourceReader extends RandomAccessReader {
  constructor(private readonly file: SourceFile) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(piecesOf(this.file.handle, start, end), { objectMode: false });
  }
}

/** The XML parts of a workbook, unpacked and parsed as streams. */
export class XlsxArchive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(file: SourceFile): Promise<XlsxArchive> {
    try {
      const zip = await fromRandomAccessReaderPromise(new SourceReader(file), file.size, { autoClose: false });
      if (zip.entryCount > MAX_PARTS) throw tooLarge(`It has over ${MAX_PARTS} parts.`);
      const parts = new Map<string, Entry>();
      let unpacked = 0;
      for await (const entry of zip.eachEntry()) {
        parts.set(entry.fileName.toLowerCase(), entry);
        // yauzl fails a part that turns out longer than it says.
        unpacked += entry.uncompressedSize;
      }
      if (unpacked > LIMITS.unpackedXlsxBytes) {
        throw tooLarge(`Unpacked, it is over ${LIMITS.unpackedXlsxBytes / 1024 ** 3} GB.`);
      }
      return new XlsxArchive(zip, parts);
    } catch (error) {
      throw asRefusal(error);
    }
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  sizeOf(path: string): number {
    return this.parts.get(path.toLowerCase())?.uncompressedSize ?? 0;
  }

  /** Calls the handlers, and pauses after each piece with the fraction of the part that has been read. */
  async *scan(path: string, handlers: XmlHandlers): AsyncGenerator<number> {
    let sinceTag = 0;
    const localName = (name: string) => name.slice(name.indexOf(':') + 1);
    const parser = new Parser()
      .on('openTag', (name, attributes, decode) => {
        sinceTag = 0;
        handlers.open(localName(name), attributes, decode);
      })
      .on('text', (text, decode) => handlers.text?.(decode(text)))
      .on('cdata', (text) => handlers.text?.(text))
      .on('closeTag', (name) => handlers.close?.(localName(name)))
      .on('error', (error) => {
        throw error;
      });
    try {
      const entry = this.parts.get(path.toLowerCase());
      if (!entry) throw new Error(`${path} is missing`);
      const decoder = new TextDecoder();
      let read = 0;
      for await (const bytes of (await this.zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        parser.write(decoder.decode(bytes, { stream: true }));
        if ((sinceTag += bytes.length) > 2 * LIMITS.payloadBytes) throw cellTooLong();
        yield (read += bytes.length) / entry.uncompressedSize;
      }
      parser.end();
    } catch (error) {
      throw asRefusal(error);
    }
  }

  async read(path: string, handlers: XmlHandlers): Promise<void> {
    const scan = this.scan(path, handlers);
    while (!(await scan.next()).done);
  }
}

export function tooLarge(cause: string): FileError {
  return new FileError('FILE_TOO_LARGE', `The workbook is too large. ${cause} Split it, or save it as CSV.`);
}

export const cellTooLong = (): FileError => tooLarge('One of its cells is too long.');

function asRefusal(error: unknown): UserError {
  if (error instanceof UserError) return error;
  const advice = 'If it is an older .xls or has a password, save it again as a plain .xlsx.';
  return new FileError('UNREADABLE_FILE', `The file is damaged or is not an XLSX workbook. ${advice}`, {
    cause: error instanceof Error ? error.message : '',
  });
}
