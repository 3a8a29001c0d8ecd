import { Field, Float, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { RunStatus, RunTrigger, type RunEntity } from '../../db/entities/run.entity';
import { PageInfo, Payload } from '../common.types';
import { Processor } from '../funnels/processor.types';

registerEnumType(RunStatus, {
  name: 'RunStatus',
  valuesConfig: {
    QUEUED: { description: 'No worker has begun it.' },
    PAUSED: { description: 'Stopped by something that a person can mend, such as a refused key. See `resumeRun`.' },
    COMPLETED: { description: 'Every input that it took has an outcome, which may be an error.' },
    CANCELLED: { description: 'No new call starts. `finishedAt` is set once the answers in flight are stored.' },
  },
});
registerEnumType(RunTrigger, { name: 'RunTrigger' });

@ObjectType({ description: 'A run pauses when it reaches any of these. Cached answers are free.' })
@InputType('BudgetInput')
export class Budget {
  @Field(() => Int, { nullable: true }) calls?: number | null;
  @Field(() => Int, { nullable: true, description: 'In and out together.' }) tokens?: number | null;
  @Field(() => Float, { nullable: true, description: "In the currency of the connections' prices." }) cost?:
    number | null;
}

/** Resolvers return a RunEntity for it. */
@ObjectType({ description: 'One execution of a processor or a funnel.' })
export class Run {
  @Field(() => ID) id!: number;
  @Field(() => RunStatus) status!: RunStatus;
  @Field(() => RunTrigger) trigger!: RunTrigger;
  @Field(() => Budget, { nullable: true }) budget!: Budget | null;
  @Field(() => String, {
    nullable: true,
    description:
      'Why it paused or failed: KEY_REFUSED, QUOTA_SPENT, BUDGET_SPENT, SERVICE_DOWN, BAD_CONNECTION, DISK_FULL or FAULT.',
  })
  stopCode!: string | null;
  @Field(() => String, { nullable: true }) stopReason!: string | null;
  @Field(() => Date) createdAt!: Date;
  @Field(() => Date, { nullable: true }) finishedAt!: Date | null;
}

/** Resolvers return a RunStepEntity for it. */
@ObjectType({ description: "One processor's share of a run. Input processors have none." })
export class RunStep {
  @Field(() => ID) id!: number;
  @Field(() => Int, { description: 'Inputs.' }) processed!: number;
  @Field(() => Int, { description: 'Inputs, duplicates included.' }) filtered!: number;
  @Field(() => Int, { description: 'Inputs.' }) error!: number;
  @Field(() => Int, { description: 'Outputs.' }) created!: number;
  @Field(() => Date, { nullable: true }) startedAt!: Date | null;
  @Field(() => Date, { nullable: true }) finishedAt!: Date | null;
}

@ObjectType({
  description: "Inputs that are still in error. List them with `source`'s `packets(where: {errorCause})`.",
})
export class ErrorGroup {
  @Field(() => String) cause!: string;
  @Field(() => Int) count!: number;
  @Field(() => Processor) source!: ProcessorEntity;
}

@ObjectType()
export class RunConnection {
  @Field(() => [Run]) nodes!: RunEntity[];
  @Field(() => PageInfo) pageInfo!: PageInfo;
  @Field(() => Int) totalCount!: number;
}

@ObjectType()
export class RunPayload extends Payload {
  @Field(() => Run, { nullable: true, description: 'Null when it was refused.' }) run?: RunEntity;
}
