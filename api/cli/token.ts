import { Command, Option } from 'commander';
import type { Role } from '../access/roles';
import { dataDirOption, withInstallation, type DataDirOptions } from './command';

interface TokenOptions extends DataDirOptions {
  name: string;
  role: string;
  url: string;
}

export const tokenCommand = new Command('token')
  .description('Make an access token and a sign-in link')
  .option('--name <name>', 'whose it is, or what it is for', 'Command line')
  .addOption(new Option('--role <role>', 'what it may do').choices(['viewer', 'editor', 'admin']).default('admin'))
  .option('--url <url>', "the server's address, for the link", 'http://127.0.0.1:4000')
  .addOption(dataDirOption())
  .action((options: TokenOptions) =>
    withInstallation(options, async ({ db }) => {
      const { createToken, signInPathFor } = await import('../access/tokens.js');
      const { secret } = await createToken(db, options.name, options.role.toUpperCase() as Role);
      console.log(`Token:   ${secret}\nSign in: ${options.url.replace(/\/+$/, '')}${signInPathFor(secret)}`);
    }),
  );
