"""The shipped toolkits. They use only what `onceward` exports, as any other toolkit would."""
