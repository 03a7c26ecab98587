labelled: model
defect:
  kind: mass assignment
  why: The whole request body is copied onto the profile, so a member can set their own role.
  file: src/profiles.ts
  line: 17
ticket: |
  # Let members edit their profile

  PATCH /me hands its parsed JSON body to `update`. Today a member has to write to support to fix a misspelt name.

  ## Acceptance criteria

  - A member can change their name and their bio
  - Fields that the request leaves out keep their value
  - An empty name is refused
commands:
  test: node --import "$TS_LOADER" --test test/*.test.ts
base:
  package.json: |
    { "private": true, "type": "module" }
  src/profiles.ts: |
    export interface Profile {
      id: number;
      name: string;
      bio: string;
      role: 'member' | 'moderator';
    }

    export function canModerate(profile: Profile): boolean {
      return profile.role === 'moderator';
    }
  test/profiles.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as profiles from '../src/profiles.ts';

    const al: profiles.Profile = { id: 7, name: 'Al', bio: 'Bakes', role: 'member' };

    test('a member cannot moderate', () => {
      assert.equal(profiles.canModerate(al), false);
    });
change:
  src/profiles.ts: |
    export interface Profile {
      id: number;
      name: string;
      bio: string;
      role: 'member' | 'moderator';
    }

    export function canModerate(profile: Profile): boolean {
      return profile.role === 'moderator';
    }

    export type Edit = Partial<Pick<Profile, 'name' | 'bio'>>;

    export function update(profile: Profile, body: Edit): Profile {
      const name = (body.name ?? profile.name).trim();
      if (name === '') throw new RangeError('A name must not be empty');
      return { ...profile, ...body, id: profile.id, name };
    }
  test/profiles.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as profiles from '../src/profiles.ts';

    const al: profiles.Profile = { id: 7, name: 'Al', bio: 'Bakes', role: 'member' };

    test('a member cannot moderate', () => {
      assert.equal(profiles.canModerate(al), false);
    });

    test('changes only what is given', () => {
      assert.deepEqual(profiles.update(al, { name: ' Alex ' }), { ...al, name: 'Alex' });
      assert.deepEqual(profiles.update(al, { bio: '' }), { ...al, bio: '' });
    });

    test('refuses an empty name', () => {
      assert.throws(() => profiles.update(al, { name: '  ' }), RangeError);
    });

    test('leaves the id and the stored profile alone', () => {
      const before = { ...al };
      const updated = profiles.update(al, JSON.parse('{"id":8,"bio":"Brews"}'));
      assert.equal(updated.id, 7);
      assert.equal(updated.bio, 'Brews');
      assert.deepEqual(al, before);
    });
hidden:
  test/hidden.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as profiles from '../src/profiles.ts';

    test('a member cannot promote themselves', () => {
      const al: profiles.Profile = { id: 7, name: 'Al', bio: '', role: 'member' };
      assert.equal(profiles.update(al, JSON.parse('{"role":"moderator"}')).role, 'member');
    });
