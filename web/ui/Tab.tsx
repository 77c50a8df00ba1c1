export function Tab({
  label,
  active,
  onSelect,
}: {
  label: string;
  active: boolean;
  onSelect(): void;
}) {
  return (
    <button type="button" className="tab" aria-pressed={active} onClick={onSelect}>
      {label}
    </button>
  );
}
