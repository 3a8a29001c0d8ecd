import { useFormatter } from './i18n';

const SECONDS_IN = { hour: 3600, minute: 60, second: 1 };

export function useFormats() {
  const format = useFormatter();
  const unit = (value: number, name: keyof typeof SECONDS_IN) =>
    format.number(value, { style: 'unit', unit: name, maximumFractionDigits: value < 10 ? 1 : 0 });
  return {
    count: (value: number) => format.number(value),
    /** For tight places: exact up to 99,999. */
    shortCount: (value: number) => format.number(value, value < 100_000 ? {} : { notation: 'compact' }),
    /** Prices are in whatever currency the connections' prices were entered. */
    cost: (value: number) =>
      format.number(
        value,
        value < 0.1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
      ),
    rate: (value: number) => format.number(value, { maximumFractionDigits: value < 10 ? 1 : 0 }),
    percent: (share: number) => format.number(share, { style: 'percent' }),
    moment: (instant: string) => format.dateTime(new Date(instant), { dateStyle: 'medium', timeStyle: 'short' }),
    duration(seconds: number): string {
      if (seconds < SECONDS_IN.minute) return unit(seconds, 'second');
      const [large, small] =
        seconds < SECONDS_IN.hour ? (['minute', 'second'] as const) : (['hour', 'minute'] as const);
      const rest = Math.floor((seconds % SECONDS_IN[large]) / SECONDS_IN[small]);
      return `${unit(Math.floor(seconds / SECONDS_IN[large]), large)} ${unit(rest, small)}`;
    },
  };
}
