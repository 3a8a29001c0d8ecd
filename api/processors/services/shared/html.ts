import { compile } from 'html-to-text';
import { Parser } from 'htmlparser2';

// Parsing holds up the whole process, and its cost grows with the square of the depth.
const MOST_CHARACTERS = 2_000_000;
const MOST_DEPTH = 300;

const plainBlocks = [
  'h1',
  'h2',
  'h3',
  'h4',
  'h5',
  'h6',
  'table',
  'tr',
  'td',
  'th',
  'dt',
  'dd',
  'ul',
  'ol',
  'li',
  'blockquote',
  'pre',
  'address',
  'hr',
];
const toText = compile({
  wordwrap: false,
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    ...['title', 'img', 'svg', 'noscript', 'template', 'iframe', 'select'].map((selector) => ({
      selector,
      format: 'skip',
    })),
    ...plainBlocks.map((selector) => ({ selector, format: 'block' })),
  ],
});

export interface HtmlPage {
  title?: string;
  /** By `name` or `property`, in lower case. */
  meta: Map<string, string>;
  links: string[];
  text: string;
}

export function readHtml(source: string): HtmlPage {
  let html = source.slice(0, MOST_CHARACTERS);
  const meta = new Map<string, string>();
  const links: string[] = [];
  const open: string[] = [];
  let title = '';

  const parser: Parser = new Parser({
    onopentag(tag, { name, property = name, content, href }) {
      if (tag === 'meta' && property && content) meta.set((name ?? property).toLowerCase(), content);
      if (tag === 'a' && href) links.push(href.trim());
      if (open.push(tag) <= MOST_DEPTH) return;
      html = html.slice(0, parser.startIndex);
      parser.pause();
    },
    onclosetag: () => void open.pop(),
    ontext(text) {
      if (open.at(-1) === 'title' && !open.includes('svg')) title += text;
    },
  });
  parser.end(html);

  const text = toText(html)
    .replace(/\u00a0/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
  return { title: title.replace(/\s+/g, ' ').trim(), meta, links, text };
}
