const PLEASANTRIES = [
  'lgtm|sgtm|\\+1|ok|okay|thx|ty|cheers',
  '(?:many )?thanks?(?: you)?(?: a lot| so much| very much)?(?: all| team| everyone)?',
  '(?:(?:this|that|it|all|(?:the )?plan) )?(?:looks?|sounds?|seems?) (?:good|great|fine|ok|right)(?: to me)?',
  '(?:very )?(?:good|great|nice|perfect|awesome|excellent|cool)(?: job| work| plan| one)?',
  '(?:this|that|it) works(?: for me)?|all good|fine by me|makes sense|thumbs ?up',
];
const PLEASANTRY = new RegExp(`(?<= )(?:${PLEASANTRIES.join('|')})(?= )`, 'g');
const GO_AHEAD =
  /(?<= )(?:go ahead|go for it|good to go|ship it|do it|proceed|(?:i )?approved?|please)(?= )/g;
const FRIENDLY_SIGN = /[👍👌🙏🎉🚀✅👏🙌💯🙂😊❤]|:(?:\+1|thumbsup|tada|rocket|pray|clap):|\(y\)|:-?\)/gu;
const DECORATION = /(?:[\s.,!*_\\\-–—]|\p{Emoji_Modifier}|\uFE0F)+/gu;

/** True only when every word is a pleasantry, since a request that is taken for one would be lost. */
export function asksForNothing(body: string): boolean {
  return holdsOnly(body, [PLEASANTRY]);
}

/** The same for words that mean to approve a plan, and do not. */
export function onlyAgrees(body: string): boolean {
  return holdsOnly(body, [GO_AHEAD, PLEASANTRY]);
}

function holdsOnly(body: string, phrases: RegExp[]): boolean {
  const words = ` ${body.toLowerCase().replace(FRIENDLY_SIGN, ' ok ')} `.replace(DECORATION, ' ');
  return (
    words.trim() !== '' && phrases.reduce((rest, phrase) => rest.replace(phrase, ''), words).trim() === ''
  );
}
