import { Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../core/errors';
import type { SecretPlacement } from '../db/entities/outbound';
import type { ConnectionChanges } from '../outbound/connections';
import { dataDirOption, withInstallation, type DataDirOptions } from './command';

interface SetOptions extends DataDirOptions, Omit<ConnectionChanges, 'name' | 'secret' | 'secretPlacement'> {
  secretEnv?: string;
  clearSecret?: boolean;
  secretPlacement?: string;
}

function number(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** Never from an argument, which other users of the machine and the shell's history would see. */
function secretOf({ secretEnv, clearSecret }: SetOptions): string | null | undefined {
  if (secretEnv === undefined) return clearSecret ? null : undefined;
  const secret = process.env[secretEnv];
  // The name is not repeated, as it may be the secret itself, given by mistake.
  if (!secret)
    throw new UserError('NO_SECRET', 'The environment variable that --secret-env names is empty or not set.');
  return secret;
}

const set = new Command('set')
  .description('Create a connection or update it; what is left out stays')
  .argument('<name>')
  .requiredOption('--base-url <url>', "the service's address")
  .option('--secret-env <variable>', 'the environment variable that holds the secret')
  .addOption(new Option('--clear-secret', 'forget the stored secret').conflicts('secretEnv'))
  .addOption(
    new Option('--secret-placement <how>', 'how the secret is sent').choices(
      'auto bearer token basic header query'.split(' '),
    ),
  )
  .option('--secret-name <name>', 'the header or query parameter that carries it')
  .option('--requests-per-second <rate>', 'the rate limit, across all workers', number)
  .option('--price-per-call <price>', 'what an answered call costs', number)
  .option('--price-per-million-tokens-in <price>', 'what prompts cost', number)
  .option('--price-per-million-tokens-out <price>', 'what completions cost', number)
  .addOption(dataDirOption())
  .action((name: string, options: SetOptions) => {
    const secret = secretOf(options);
    const secretPlacement = options.secretPlacement?.toUpperCase() as SecretPlacement | undefined;
    return withInstallation(options, async (services) => {
      const { saveConnection } = await import('../outbound/connections.js');
      const saved = await saveConnection(services, { ...options, name, secret, secretPlacement });
      console.log(`Saved "${saved.name}", ${saved.sealedSecret ? 'with' : 'without'} a secret.`);
    });
  });

const list = new Command('list')
  .description('List the connections, without their secrets')
  .addOption(dataDirOption())
  .action((options: DataDirOptions) =>
    withInstallation(options, async ({ db }) => {
      const { listConnections } = await import('../outbound/connections.js');
      for (const { name, baseUrl, sealedSecret, requestsPerSecond } of await listConnections(db)) {
        const rate = requestsPerSecond ? `${requestsPerSecond}/s` : 'no rate limit';
        console.log([name, baseUrl, sealedSecret ? 'has a secret' : 'no secret', rate].join('\t'));
      }
    }),
  );

const test = new Command('test')
  .description('Send one request with the secret; the exit code is 1 unless the answer is 2xx')
  .argument('<name>')
  .option('--path <path>', 'appended to the base URL, such as /models')
  .addOption(dataDirOption())
  .action((name: string, options: DataDirOptions & { path?: string }) =>
    withInstallation(options, async (services) => {
      const { testConnection } = await import('../outbound/test-connection.js');
      const { serviceKinds } = await import('../processors/services/index.js');
      const { ok, message } = await testConnection(services, name, options.path, serviceKinds);
      if (!ok) throw new UserError('BAD_CONNECTION', message);
      console.log(message);
    }),
  );

export const connectionCommand = new Command('connection')
  .description('Set, list and test connections to outside services')
  .addCommand(set)
  .addCommand(list)
  .addCommand(test);
