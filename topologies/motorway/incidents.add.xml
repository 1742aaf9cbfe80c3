<!-- In each run, dacnode keeps one of these, and puts it off by up to 600 s.
     A section then slows to 3 m/s for a quarter of an hour. Plain SUMO would run all four. -->
<additional>
    <variableSpeedSign id="incident1" lanes="section1_0 section1_1">
        <param key="dacnode.incident" value="600"/>
        <step time="200" speed="3"/>
        <step time="1100" speed="33.3"/>
    </variableSpeedSign>
    <variableSpeedSign id="incident2" lanes="section2_0 section2_1">
        <param key="dacnode.incident" value="600"/>
        <step time="200" speed="3"/>
        <step time="1100" speed="33.3"/>
    </variableSpeedSign>
    <variableSpeedSign id="incident3" lanes="section3_0 section3_1">
        <param key="dacnode.incident" value="600"/>
        <step time="200" speed="3"/>
        <step time="1100" speed="33.3"/>
    </variableSpeedSign>
    <variableSpeedSign id="incident4" lanes="section4_0 section4_1">
        <param key="dacnode.incident" value="600"/>
        <step time="200" speed="3"/>
        <step time="1100" speed="33.3"/>
    </variableSpeedSign>
</additional>
