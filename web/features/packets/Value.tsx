import { Anchor } from '@mantine/core';
import Linkify from 'linkify-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from './lineage/messages';
import classes from './Value.module.css';
import { isNested, startOf } from './values';

const SHOWN_CHARACTERS = 400;
const SHOWN_FIELDS = 40;

const LINK_OPTIONS = {
  target: '_blank',
  rel: 'noopener noreferrer',
  className: classes.link,
  defaultProtocol: 'https',
  validate: (_text: string, _type: string, token: { toHref(scheme: string): string }) =>
    /^(https?|mailto):/i.test(token.toHref('https')),
  attributes: { onClick: (event: MouseEvent) => event.stopPropagation() },
};

/** Plain text in which web and mail addresses are links. */
export function LinkedText({ text }: { text: string }) {
  return /[.:]\S/.test(text) ? <Linkify options={LINK_OPTIONS}>{text}</Linkify> : text;
}

function ShowAll({ onClick }: { onClick: () => void }) {
  const t = useMessages(messages);
  return (
    <Anchor component="button" type="button" size="xs" display="block" onClick={onClick}>
      {t('showAll')}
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
export function Fields({ fields }: { fields: [name: string, value: ReactNode][] }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? fields : fields.slice(0, SHOWN_FIELDS);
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
      {shown.length < fields.length && <ShowAll onClick={() => setWhole(true)} />}
    </div>
  );
}

export function ValueFields({ fields }: { fields: [name: string, value: unknown][] }) {
  return <Fields fields={fields.map(([name, value]) => [name, <Value key={name} value={value} />])} />;
}

/** Any payload value in full. */
export function Value({ value }: { value: unknown }) {
  const isEmpty = isNested(value) ? Object.keys(value).length === 0 : (value ?? '') === '';
  if (isEmpty) return <span className={classes.absent}>—</span>;
  if (!isNested(value)) return <LongText text={String(value)} />;
  if (Array.isArray(value) && !value.some(isNested)) return <LongText text={value.join('\n')} />;
  return <ValueFields fields={Object.entries(value)} />;
}
