<edges>
    <edge id="entry" from="m0" to="m1" speed="33.3" priority="3" numLanes="2"/>
    <edge id="section1" from="m1" to="m2" speed="33.3" priority="3" numLanes="2"/>
    <edge id="section2" from="m2" to="m3" speed="33.3" priority="3" numLanes="2"/>
    <edge id="section3" from="m3" to="m4" speed="33.3" priority="3" numLanes="2"/>
    <edge id="section4" from="m4" to="m5" speed="33.3" priority="3" numLanes="2"/>
    <edge id="finish" from="m5" to="m6" speed="33.3" priority="3" numLanes="2"/>
    <edge id="exit1" from="m1" to="west1" speed="20" priority="1" numLanes="1"/>
    <edge id="side1" from="west1" to="east1" speed="16.7" priority="2" numLanes="1"/>
    <edge id="ramp1" from="east1" to="m2" speed="25" priority="1" numLanes="1"/>
    <edge id="link1" from="east1" to="west2" speed="16.7" priority="2" numLanes="1"/>
    <edge id="exit2" from="m2" to="west2" speed="20" priority="1" numLanes="1"/>
    <edge id="side2" from="west2" to="east2" speed="16.7" priority="2" numLanes="1"/>
    <edge id="ramp2" from="east2" to="m3" speed="25" priority="1" numLanes="1"/>
    <edge id="link2" from="east2" to="west3" speed="16.7" priority="2" numLanes="1"/>
    <edge id="exit3" from="m3" to="west3" speed="20" priority="1" numLanes="1"/>
    <edge id="side3" from="west3" to="east3" speed="16.7" priority="2" numLanes="1"/>
    <edge id="ramp3" from="east3" to="m4" speed="25" priority="1" numLanes="1"/>
    <edge id="link3" from="east3" to="west4" speed="16.7" priority="2" numLanes="1"/>
    <edge id="exit4" from="m4" to="west4" speed="20" priority="1" numLanes="1"/>
    <edge id="side4" from="west4" to="east4" speed="16.7" priority="2" numLanes="1"/>
    <edge id="ramp4" from="east4" to="m5" speed="25" priority="1" numLanes="1"/>
</edges>
