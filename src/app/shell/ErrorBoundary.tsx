import { Download, RotateCw } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { downloadFiles } from '../storage/rescue.ts';
import { Button } from '../ui/Button.tsx';
import './ErrorBoundary.css';

export class ErrorBoundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: String(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <main className="crashed">
        <h1>Patchlab could not draw this screen</h1>
        <p>Your files are intact. Download a copy, then reload the page.</p>
        <pre className="code-block">{this.state.message}</pre>
        <div>
          <Button variant="primary" icon={Download} onClick={downloadFiles}>
            Download the files
          </Button>{' '}
          <Button icon={RotateCw} onClick={() => location.reload()}>
            Reload
          </Button>
        </div>
      </main>
    );
  }
}
