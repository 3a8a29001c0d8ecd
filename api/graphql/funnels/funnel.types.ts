import { Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { FunnelEntity } from '../../db/entities/funnel.entity';
import { Payload } from '../common.types';
import { Budget } from '../runs/run.types';

@ObjectType({ description: 'Runs that start by the clock. They search again.' })
@InputType('ScheduleInput')
export class Schedule {
  @Field(() => String, { description: 'Five fields, such as `0 9 * * 1`.' }) cron!: string;
  @Field(() => String, { description: 'An IANA name, such as `Europe/Moscow`.' }) timeZone!: string;
  @Field(() => Budget, { nullable: true, description: 'For each run.' }) budget?: Budget;
}

@ObjectType({ description: 'New input starts a run, or one more after the current one.' })
@InputType('AutoRunInput')
export class AutoRun {
  @Field(() => Budget, { nullable: true, description: 'For each run.' }) budget?: Budget;
}

/** Resolvers return a FunnelEntity for it. */
@ObjectType({ description: 'A named, acyclic graph of processors.' })
export class Funnel {
  @Field(() => ID) id!: number;
  @Field(() => String) name!: string;
  @Field(() => Int, {
    description: 'Rises with every edit. Pass it to an edit to have that refused if another came between.',
  })
  version!: number;
  @Field(() => Schedule, { nullable: true }) schedule!: Schedule | null;
  @Field(() => Date, { nullable: true, description: 'When the schedule starts its next run.' })
  nextTickAt!: Date | null;
  @Field(() => AutoRun, { nullable: true }) autoRun!: AutoRun | null;
  @Field(() => Date) createdAt!: Date;
}

@InputType({ description: 'An omitted field stays, and null clears it.' })
export class FunnelChanges {
  @Field(() => String, { nullable: true }) name?: string | null;
  @Field(() => Schedule, { nullable: true }) schedule?: Schedule | null;
  @Field(() => AutoRun, { nullable: true }) autoRun?: AutoRun | null;
}

@ObjectType()
export class FunnelPayload extends Payload {
  @Field(() => Funnel, { nullable: true, description: 'Null when the change was refused.' }) funnel?: FunnelEntity;
}
