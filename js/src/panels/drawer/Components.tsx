import { useSignal } from "@preact/signals";
import type { Components as ComponentsSnapshot } from "../../bridge/contract";
import { formatCount, formatPercent, formatScore } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Select } from "../../controls/fields";
import { LeftAxis } from "../../draw/Axes";
import { Plot } from "../../draw/Plot";
import type { PanelProps } from "../../state/explorer";
import { SignedBar } from "./ProfileView";

const LISTED_COMPONENTS = 4;

export function Components({ explorer }: PanelProps) {
  const { bridge, settings } = explorer;
  const components = bridge.watch("_components").value;
  if (!components) return <p class="cl-note">{explorer.awaiting("Finding the components…")}</p>;
  const { axes, names, loadings, nColumns } = components;
  const blockedBy = settings.obstacleToAny("axes") || (axes.length < 2 && "There is only one column.");
  const putOn = (axis: number, name: string) => {
    // Choosing the other axis's quantity swaps the two.
    const other = name === axes[1 - axis] ? axes[axis] : axes[1 - axis];
    return { axes: axis === 0 ? [name, other] : [other, name] };
  };
  return (
    <>
      <div class="cl-row">
        {["Across", "Up"].map((label, axis) => (
          <Select
            key={label}
            label={label}
            choices={components.axisChoices.map((name) => [name, name])}
            value={axes[axis]}
            blockedBy={blockedBy}
            obstacleTo={(name) => settings.obstacleTo(putOn(axis, name))}
            onChange={(name) => settings.set(putOn(axis, name))}
          />
        ))}
        <Button
          label="Default axes"
          class="cl-quiet"
          blockedBy={blockedBy || (!components.isChosen && "These are the default axes.")}
          onClick={() => settings.set({ axes: null })}
        />
      </div>
      <div class="cl-components">
        <Scree components={components} />
        <table class="cl-table">
          <thead>
            <tr>
              <th>Loadings{loadings.length < nColumns && `: the largest of ${formatCount(nColumns)}`}</th>
              {names.slice(0, LISTED_COMPONENTS).map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {loadings.map(([label, weights]) => (
              <tr key={label}>
                <td title={label}>{label}</td>
                {weights.slice(0, LISTED_COMPONENTS).map((weight, component) => (
                  <td key={component} class="cl-number">
                    {formatScore(weight)} <SignedBar share={weight} color="var(--cl-accent)" />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function Scree({ components: { names, ratios, axes } }: { components: ComponentsSnapshot }) {
  const size = useSignal({ width: 0, height: 0 });
  const { width, height } = size.value;
  const [column, top] = [Math.min(60, width / ratios.length), 1.15 * ratios[0] || 1];
  return (
    <Plot
      name="scree"
      title="Variance by component"
      savedAs="Variance"
      size={size}
      margin={{ top: 4, right: 4, bottom: 32, left: 52 }}
    >
      <LeftAxis length={height} label="Variance (%)" domain={[0, 100 * top]} />
      {ratios.map((ratio, index) => {
        const barHeight = (height * ratio) / top;
        return (
          <g
            key={names[index]}
            class="cl-axis"
            transform={`translate(${(index + 0.5) * column} ${height})`}
            text-anchor="middle"
          >
            <rect
              class={axes.includes(names[index]) ? "cl-bar cl-chosen" : "cl-bar"}
              x={-0.35 * column}
              y={-barHeight}
              width={0.7 * column}
              height={barHeight}
            />
            <text y={-barHeight - 3} font-size={9}>
              {top < 0.1 ? (100 * ratio).toFixed(1) : formatPercent(ratio)}
            </text>
            <text y={14}>{index + 1}</text>
          </g>
        );
      })}
      <g class="cl-axis" transform={`translate(0 ${height})`}>
        <line x2={column * ratios.length} />
        <text class="cl-axis-label" x={(column * ratios.length) / 2} y={28} text-anchor="middle">
          Component
        </text>
      </g>
    </Plot>
  );
}
