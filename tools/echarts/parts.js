import { BarChart, CustomChart, GraphChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendPlainComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { SVGRenderer } from "echarts/renderers";

use([BarChart, CustomChart, GraphChart, LineChart, ScatterChart]);
use([GridComponent, LegendPlainComponent, TooltipComponent, LabelLayout, SVGRenderer]);

export { getInstanceByDom, init } from "echarts/core";
