<!-- About 2,000 vehicles an hour, for half an hour. -->
<routes>
    <route id="motorway" edges="entry section1 section2 section3 section4 finish"/>
    <flow id="car" route="motorway" end="1800" period="exp(0.55)" departLane="free" departSpeed="avg"/>
</routes>
