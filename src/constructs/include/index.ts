export * from './include';
