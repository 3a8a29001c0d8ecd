import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { UserError } from '../core/errors';
import { dataDirOption, withDatabase, type DataDirOptions } from './command';

export const backupCommand = new Command('backup')
  .description("Write the database and the secrets' key to one file, also while servers run")
  .argument('<file>', 'the backup to write')
  .option('--force', 'replace the file if it exists')
  .addOption(dataDirOption())
  .action(async (file: string, options: DataDirOptions & { force?: boolean }) => {
    const { findSecretKey, refuseWrongKey } = await import('../access/secret-key.js');
    const { writeBackup } = await import('../db/backup.js');
    const { appliedMigrations } = await import('../db/migrate.js');
    if (existsSync(file) && !options.force) throw new UserError('FILE_EXISTS', `${file} exists. --force replaces it.`);
    const key = findSecretKey(options.dataDir);
    if (!key) throw new UserError('NOT_FOUND', `There is no installation in ${options.dataDir}.`);

    await withDatabase(options, async (db, stop) => {
      if ((await appliedMigrations(db)).length === 0) throw new UserError('NOT_FOUND', 'This database is empty.');
      await refuseWrongKey(db, key);
      await writeBackup(db, key, file, stop);
      console.log(`Wrote ${file}. It holds the secrets' key, so keep it private.`);
    });
  });

export const restoreCommand = new Command('restore')
  .description('Fill a new data folder, or an empty database, from a backup')
  .argument('<file>', 'what "backup" wrote')
  .addOption(dataDirOption())
  .action(async (file: string, options: DataDirOptions) => {
    const { findSecretKey, storeSecretKey } = await import('../access/secret-key.js');
    const { readBackup, restoreBackup } = await import('../db/backup.js');
    const backup = await readBackup(file);
    const key = findSecretKey(options.dataDir);
    if (key && !key.equals(backup.secretKey)) {
      const message = 'The backup brings its own key. Restore into a new --data-dir, without DATAPACKETS_SECRET_KEY.';
      throw new UserError('WRONG_SECRET_KEY', message);
    }

    await withDatabase(options, async (db, stop) => {
      await restoreBackup(db, backup, stop);
      if (!key) storeSecretKey(options.dataDir, backup.secretKey);
      console.log(`Restored ${file}.`);
    });
  });

export const forgetSecretsCommand = new Command('forget-secrets')
  .description("After losing the secrets' key: clear the connections' secrets that the present key cannot open")
  .addOption(dataDirOption())
  .action((options: DataDirOptions) =>
    withDatabase(options, async (db) => {
      const { forgetLostSecrets, loadSecretKey } = await import('../access/secret-key.js');
      const { migrate } = await import('../db/migrate.js');
      await migrate(db);
      const names = await forgetLostSecrets(db, loadSecretKey(options.dataDir));
      console.log(names.length > 0 ? `Enter the secrets of these again: ${names.join(', ')}` : 'No secret is lost.');
    }),
  );
