import { type ReactNode, useEffect, useRef, useState } from 'react';
import { LESSONS } from '../../lessons/course.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import { MODE_TITLES } from '../ui/titles.ts';
import { useNarrow } from '../ui/use-narrow.ts';
import { LessonTask } from './LessonTask.tsx';
import { PredictionBox } from './PredictionBox.tsx';
import { record, useProgress } from './progress.ts';
import { lessonUrl } from './route.ts';
import { Snippet } from './Snippet.tsx';

export function LessonView({ lesson }: { lesson: Lesson }): ReactNode {
  const { id, title, tool, paragraphs, sample, prediction } = lesson;
  const predicted = useProgress((progress) => progress[id]?.predicted);
  const predicting = prediction !== undefined && predicted === undefined;
  const position = LESSONS.indexOf(lesson);
  const [previous, next] = [LESSONS[position - 1], LESSONS[position + 1]];
  // A narrow screen has room for the text or for the files, and shows the task with both.
  const narrow = useNarrow();
  const [reading, setReading] = useState(true);
  const heading = useRef<HTMLHeadingElement>(null);

  useEffect(() => heading.current?.focus({ preventScroll: true }), []);

  useEffect(() => {
    useStore.setState({ resultHidden: predicting });
    return () => useStore.setState({ resultHidden: false });
  }, [predicting]);

  return (
    <>
      <div className="lesson" data-reading={reading}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus */}
        <article className="learn-body" tabIndex={0}>
          <header>
            <p className="learn-label">
              Lesson {position + 1} · {lesson.via ? 'Flux' : MODE_TITLES[tool]}
            </p>
            <h3 ref={heading} tabIndex={-1}>
              {title}
            </h3>
          </header>
          {paragraphs.map((text) => (
            <p key={text}>
              <Prose text={text} />
            </p>
          ))}
          {sample && <Snippet text={sample} />}
          {prediction && (
            <PredictionBox
              prediction={prediction}
              predicted={predicted}
              onPredict={(choice) => record(id, { predicted: choice })}
            />
          )}
        </article>
        {!predicting && <LessonTask lesson={lesson} next={next} />}
      </div>
      <nav className="lesson-steps" aria-label="Neighbouring lessons">
        <span>{previous && <a href={lessonUrl(previous.id)}>← Previous</a>}</span>
        {narrow && (
          <Button small variant={reading ? 'primary' : 'outline'} onClick={() => setReading(!reading)}>
            {reading ? 'Go to the files' : 'Read the lesson'}
          </Button>
        )}
        <span>{next && <a href={lessonUrl(next.id)}>Next →</a>}</span>
      </nav>
    </>
  );
}
