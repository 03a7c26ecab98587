/** The same object with some members replaced. Unlike a spread, it keeps the methods of a class. */
export function overriding<T extends object>(target: T, overrides: Partial<T>): T {
  return new Proxy(target, {
    get(_target, name): unknown {
      const owner = Object.hasOwn(overrides, name) ? overrides : target;
      const member: unknown = Reflect.get(owner, name);
      return typeof member === 'function' ? member.bind(owner) : member;
    },
  });
}
