"""What a tool promises: toolkits, schemas, outcomes and argument repair. No I/O."""
