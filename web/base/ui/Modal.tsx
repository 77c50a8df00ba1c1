import { Content, Overlay, Portal, Root, Title } from "@radix-ui/react-dialog";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";

interface Props {
  label: string;
  className: string;
  onClose(): void;
  /** A stray click beside it does not close it, as that would lose work. */
  holdsWork?: boolean;
  /** `close` gives the focus back at once, so that what is done next can move it on. */
  children(close: () => void): ReactNode;
}

export function Modal({ label, className, onClose, holdsWork, children }: Props) {
  const [focused] = useState(document.activeElement as HTMLElement | null);
  const close = (): void => {
    flushSync(onClose);
    focused?.focus();
  };
  return (
    <Root open onOpenChange={close}>
      <Portal>
        <Overlay className="backdrop" />
        <Content
          className={`modal ${className}`}
          aria-describedby={undefined}
          onInteractOutside={(event) => holdsWork && event.preventDefault()}
        >
          <Title className="unseen">{label}</Title>
          {children(close)}
        </Content>
      </Portal>
    </Root>
  );
}
