<routes>
    <!-- A busy main road, a quieter one beside it, side streets and left turns. Arrivals are Poisson. -->
    <flow id="left0-right0" from="left0A0" to="C0right0" begin="0" end="3600" period="exp(0.125)" departLane="best" departSpeed="max"/>
    <flow id="right0-left0" from="right0C0" to="A0left0" begin="0" end="3600" period="exp(0.083)" departLane="best" departSpeed="max"/>
    <flow id="left1-right1" from="left1A1" to="C1right1" begin="0" end="3600" period="exp(0.042)" departLane="best" departSpeed="max"/>
    <flow id="right1-left1" from="right1C1" to="A1left1" begin="0" end="3600" period="exp(0.069)" departLane="best" departSpeed="max"/>
    <flow id="bottom0-top0" from="bottom0A0" to="A1top0" begin="0" end="3600" period="exp(0.028)" departLane="best" departSpeed="max"/>
    <flow id="top1-bottom1" from="top1B1" to="B0bottom1" begin="0" end="3600" period="exp(0.069)" departLane="best" departSpeed="max"/>
    <flow id="bottom1-top1" from="bottom1B0" to="B1top1" begin="0" end="3600" period="exp(0.042)" departLane="best" departSpeed="max"/>
    <flow id="top2-bottom2" from="top2C1" to="C0bottom2" begin="0" end="3600" period="exp(0.028)" departLane="best" departSpeed="max"/>
    <flow id="left0-top1" from="left0A0" to="B1top1" begin="0" end="3600" period="exp(0.028)" departLane="best" departSpeed="max"/>
    <flow id="top0-right0" from="top0A1" to="C0right0" begin="0" end="3600" period="exp(0.022)" departLane="best" departSpeed="max"/>
    <flow id="bottom2-left1" from="bottom2C0" to="A1left1" begin="0" end="3600" period="exp(0.022)" departLane="best" departSpeed="max"/>
    <flow id="right1-bottom1" from="right1C1" to="B0bottom1" begin="0" end="3600" period="exp(0.022)" departLane="best" departSpeed="max"/>
    <flow id="bottom1-left0" from="bottom1B0" to="A0left0" begin="0" end="3600" period="exp(0.017)" departLane="best" departSpeed="max"/>
</routes>
