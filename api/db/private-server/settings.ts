import { totalmem } from 'node:os';

/** Command-line settings for the private server, sized to this machine. */
export function serverArguments(): string[] {
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  const share = (divisor: number, mostMb: number) => `${Math.ceil(Math.min(memoryMb / divisor, mostMb))}MB`;
  const settings = {
    listen_addresses: '',
    // Relative to the cluster's folder, so the length of that folder's path does not matter to the server.
    unix_socket_directories: '.',
    max_connections: 200,
    shared_buffers: share(8, 1024),
    effective_cache_size: share(2, Infinity),
    work_mem: share(128, 64),
    maintenance_work_mem: share(16, 512),
    random_page_cost: 1.1,
    max_wal_size: '4GB',
    // A container's /dev/shm is too small for parallel queries.
    ...(process.platform === 'linux' && { dynamic_shared_memory_type: 'sysv' }),
    // Statements and error details hold payloads.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
    log_checkpoints: 'off',
  };
  return Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}
