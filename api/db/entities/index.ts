import { AccessTokenEntity } from './access';
import { FunnelEntity } from './funnel.entity';
import { ConnectionEntity } from './outbound';
import { OutcomeNoteEntity } from './outcome-note.entity';
import { PacketEntity } from './packet.entity';
import { ProcessorEntity } from './processor.entity';
import { RunStepEntity } from './run-step.entity';
import { RunEntity } from './run.entity';

export const entities = [
  FunnelEntity,
  ProcessorEntity,
  PacketEntity,
  OutcomeNoteEntity,
  RunEntity,
  RunStepEntity,
  ConnectionEntity,
  AccessTokenEntity,
];
