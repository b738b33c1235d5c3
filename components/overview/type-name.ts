import { TYPES, type TypeCode } from '@/lib/model/load-balancer-types';

export const typeName = (type: TypeCode | undefined): string => (type ? TYPES[type].name : 'Type not known');
