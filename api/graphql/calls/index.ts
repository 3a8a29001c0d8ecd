import { ConnectionResolver } from './connection.resolver';
import { LedgerEntryResolver, PacketCallsResolver, RunSpendingResolver, StepSpendingResolver } from './ledger.resolver';

export const callsResolvers = [
  ConnectionResolver,
  LedgerEntryResolver,
  RunSpendingResolver,
  StepSpendingResolver,
  PacketCallsResolver,
];
