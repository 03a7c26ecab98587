import { keepDrafts } from './drafts.ts';
import { sendFormsInPlace } from './forms.ts';
import { scrollOutputToEnd } from './output.ts';
import { isLive, keepRefreshing } from './refresh.ts';
import { showLocalTimes } from './times.ts';

showLocalTimes(document);
scrollOutputToEnd(document.body);
keepDrafts();
sendFormsInPlace();
if (isLive()) void keepRefreshing();
