import { Anchor } from '@mantine/core';
import Linkify from 'linkify-react';
import { useState, type ReactNode } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from './lineage/messages';
import classes from './Value.module.css';
import { isAbsent, isNested, startOf } from './values';

const SHOWN_CHARACTERS = 400;
const SHOWN_FIELDS = 40;

const LINK_OPTIONS = {
  target: '_blank',
  rel: 'noopener noreferrer',
  className: classes.link,
  defaultProtocol: 'https',
  validate: (_text: string, _type: string, token: { toHref(scheme: string): string }) =>
    /^(https?|mailto):/i.test(token.toHref('https')),
};
/** The table is one tab stop; the keyboard reaches these links in the packet's panel. */
const GRID_LINK_OPTIONS = { ...LINK_OPTIONS, attributes: { tabIndex: -1 } };

/** Plain text in which web and mail addresses are links. */
export function LinkedText({ text, inGrid }: { text: string; inGrid?: boolean }) {
  return /[.:]\S/.test(text) ? <Linkify options={inGrid ? GRID_LINK_OPTIONS : LINK_OPTIONS}>{text}</Linkify> : text;
}

/** Thousands stand apart by a margin alone, so the number is copied and found as it is stored. */
export function Digits({ value }: { value: number }) {
  const text = String(value);
  if (Math.abs(value) < 10_000 || text.includes('e')) return text;
  return text.split(/(?<=^-?\d+)(?=(?:\d{3})+(?:\.|$))/).map((group, index) => (
    <span key={index} className={classes.thousands}>
      {group}
    </span>
  ));
}

function ShowAll({ count = 0, onClick }: { count?: number; onClick: () => void }) {
  const t = useMessages(messages);
  return (
    <Anchor component="button" type="button" size="xs" display="block" onClick={onClick}>
      {t('showAll', { count })}
    </Anchor>
  );
}

function LongText({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : startOf(text, SHOWN_CHARACTERS);
  return (
    <>
      <LinkedText text={shown} />
      {shown !== text && <ShowAll onClick={() => setWhole(true)} />}
    </>
  );
}

/** Names beside their values. A long list opens on request. */
export function Fields({
  fields,
  limit = SHOWN_FIELDS,
}: {
  fields: [name: string, value: ReactNode][];
  limit?: number;
}) {
  const [whole, setWhole] = useState(false);
  const shown = whole || fields.length === limit + 1 ? fields : fields.slice(0, limit);
  return (
    <div>
      <dl className={classes.fields}>
        {shown.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {shown.length < fields.length && <ShowAll count={fields.length} onClick={() => setWhole(true)} />}
    </div>
  );
}

export function ValueFields({ fields }: { fields: [name: string, value: unknown][] }) {
  return <Fields fields={fields.map(([name, value]) => [name, <Value key={name} value={value} />])} />;
}

/** Any payload value in full. */
export function Value({ value }: { value: unknown }) {
  if (isAbsent(value)) return <span className={classes.absent}>—</span>;
  if (typeof value === 'number') return <Digits value={value} />;
  if (!isNested(value)) return <LongText text={String(value)} />;
  if (Array.isArray(value) && !value.some(isNested)) return <LongText text={value.join('\n')} />;
  return <ValueFields fields={Object.entries(value)} />;
}
