import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import { PageInfo } from '../common.types';

@ObjectType({ description: 'Totals of the ledger.' })
export class Spending {
  @Field(() => Int, { description: 'Calls that went out, failed ones included. Retries are not counted apart.' })
  calls!: number;
  @Field(() => Int, { description: 'Calls answered from the cache, or by an equal call in flight.' })
  cachedCalls!: number;
  @Field(() => Float) tokensIn!: number;
  @Field(() => Float) tokensOut!: number;
  @Field(() => Float, { description: "By the connections' prices at the time of each call." }) cost!: number;
}

@ObjectType({ description: 'One call, however many attempts it took. It outlives the packet.' })
export class LedgerEntry {
  @Field(() => ID) id!: number;
  @Field(() => ID, { description: 'The input that it was made for.' }) packetId!: number;
  @Field(() => Int, { description: '0 for a cached answer.' }) attempts!: number;
  @Field(() => Int, { nullable: true, description: 'The HTTP status of the last attempt; null where no answer came.' })
  status!: number | null;
  @Field(() => Boolean) cached!: boolean;
  @Field(() => Boolean, { description: 'It gave no usable answer. One that came and did not fit is still paid for.' })
  failed!: boolean;
  @Field(() => Int) tokensIn!: number;
  @Field(() => Int) tokensOut!: number;
  @Field(() => Float) cost!: number;
  @Field(() => Date) createdAt!: Date;
}

@ObjectType()
export class LedgerConnection {
  @Field(() => [LedgerEntry]) nodes!: LedgerEntry[];
  @Field(() => PageInfo) pageInfo!: PageInfo;
}
