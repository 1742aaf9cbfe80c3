<?xml version="1.0" encoding="UTF-8"?>

<!-- netconvert made this from motorway.nod.xml and motorway.edg.xml, with no turnarounds. -->
<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="700.00,120.00" convBoundary="0.00,0.00,6900.00,120.00" origBoundary="-700.00,-120.00,6200.00,0.00" projParameter="!"/>

    <edge id=":east1_0" function="internal">
        <lane id=":east1_0_0" index="0" speed="16.70" length="12.87" shape="1748.50,-1.60 1761.37,-1.60"/>
    </edge>
    <edge id=":east1_1" function="internal">
        <lane id=":east1_1_0" index="0" speed="20.85" length="12.87" shape="1748.50,-1.60 1751.86,-1.27 1754.73,-0.41 1757.56,0.75 1760.77,2.00"/>
    </edge>
    <edge id=":east2_0" function="internal">
        <lane id=":east2_0_0" index="0" speed="16.70" length="12.87" shape="3148.50,-1.60 3161.37,-1.60"/>
    </edge>
    <edge id=":east2_1" function="internal">
        <lane id=":east2_1_0" index="0" speed="20.85" length="12.87" shape="3148.50,-1.60 3151.86,-1.27 3154.73,-0.41 3157.56,0.75 3160.77,2.00"/>
    </edge>
    <edge id=":east3_0" function="internal">
        <lane id=":east3_0_0" index="0" speed="16.70" length="12.87" shape="4548.50,-1.60 4561.37,-1.60"/>
    </edge>
    <edge id=":east3_1" function="internal">
        <lane id=":east3_1_0" index="0" speed="20.85" length="12.87" shape="4548.50,-1.60 4551.86,-1.27 4554.73,-0.41 4557.56,0.75 4560.77,2.00"/>
    </edge>
    <edge id=":east4_0" function="internal">
        <lane id=":east4_0_0" index="0" speed="20.85" length="0.53" shape="5950.00,-1.60 5950.16,-1.60 5950.26,-1.59 5950.37,-1.56 5950.52,-1.51"/>
    </edge>
    <edge id=":m1_0" function="internal">
        <lane id=":m1_0_0" index="0" speed="21.39" length="15.30" shape="701.94,115.20 706.72,114.76 710.23,113.62 713.17,112.09 716.25,110.43"/>
    </edge>
    <edge id=":m1_1" function="internal">
        <lane id=":m1_1_0" index="0" speed="33.30" length="15.39" shape="701.94,115.20 717.33,115.20"/>
        <lane id=":m1_1_1" index="1" speed="33.30" length="15.39" shape="701.94,118.40 717.33,118.40"/>
    </edge>
    <edge id=":m2_0" function="internal">
        <lane id=":m2_0_0" index="0" speed="19.15" length="34.00" shape="2080.30,111.55 2086.95,112.53 2097.29,112.92 2107.60,112.61 2114.12,111.45"/>
    </edge>
    <edge id=":m2_1" function="internal">
        <lane id=":m2_1_0" index="0" speed="29.15" length="34.92" shape="2080.30,111.55 2086.31,112.81 2095.66,113.99 2106.00,114.86 2114.97,115.20"/>
    </edge>
    <edge id=":m2_2" function="internal">
        <lane id=":m2_2_0" index="0" speed="26.65" length="34.72" shape="2079.69,115.20 2088.66,114.92 2098.97,114.14 2108.24,112.95 2114.12,111.45"/>
    </edge>
    <edge id=":m2_3" function="internal">
        <lane id=":m2_3_0" index="0" speed="33.30" length="35.28" shape="2079.69,115.20 2114.97,115.20"/>
        <lane id=":m2_3_1" index="1" speed="33.30" length="35.28" shape="2079.69,118.40 2114.97,118.40"/>
    </edge>
    <edge id=":m3_0" function="internal">
        <lane id=":m3_0_0" index="0" speed="19.15" length="34.00" shape="3480.30,111.55 3486.95,112.53 3497.29,112.92 3507.60,112.61 3514.12,111.45"/>
    </edge>
    <edge id=":m3_1" function="internal">
        <lane id=":m3_1_0" index="0" speed="29.15" length="34.92" shape="3480.30,111.55 3486.31,112.81 3495.66,113.99 3506.00,114.86 3514.97,115.20"/>
    </edge>
    <edge id=":m3_2" function="internal">
        <lane id=":m3_2_0" index="0" speed="26.65" length="34.72" shape="3479.69,115.20 3488.66,114.92 3498.97,114.14 3508.24,112.95 3514.12,111.45"/>
    </edge>
    <edge id=":m3_3" function="internal">
        <lane id=":m3_3_0" index="0" speed="33.30" length="35.28" shape="3479.69,115.20 3514.97,115.20"/>
        <lane id=":m3_3_1" index="1" speed="33.30" length="35.28" shape="3479.69,118.40 3514.97,118.40"/>
    </edge>
    <edge id=":m4_0" function="internal">
        <lane id=":m4_0_0" index="0" speed="19.15" length="34.00" shape="4880.30,111.55 4886.95,112.53 4897.29,112.92 4907.60,112.61 4914.12,111.45"/>
    </edge>
    <edge id=":m4_1" function="internal">
        <lane id=":m4_1_0" index="0" speed="29.15" length="34.92" shape="4880.30,111.55 4886.31,112.81 4895.66,113.99 4906.00,114.86 4914.97,115.20"/>
    </edge>
    <edge id=":m4_2" function="internal">
        <lane id=":m4_2_0" index="0" speed="26.65" length="34.72" shape="4879.69,115.20 4888.66,114.92 4898.97,114.14 4908.24,112.95 4914.12,111.45"/>
    </edge>
    <edge id=":m4_3" function="internal">
        <lane id=":m4_3_0" index="0" speed="33.30" length="35.28" shape="4879.69,115.20 4914.97,115.20"/>
        <lane id=":m4_3_1" index="1" speed="33.30" length="35.28" shape="4879.69,118.40 4914.97,118.40"/>
    </edge>
    <edge id=":m5_0" function="internal">
        <lane id=":m5_0_0" index="0" speed="29.15" length="17.84" shape="6278.07,110.79 6281.50,112.16 6285.09,113.60 6289.46,114.74 6295.20,115.20"/>
    </edge>
    <edge id=":m5_1" function="internal">
        <lane id=":m5_1_0" index="0" speed="33.30" length="17.87" shape="6277.33,115.20 6295.20,115.20"/>
        <lane id=":m5_1_1" index="1" speed="33.30" length="17.87" shape="6277.33,118.40 6295.20,118.40"/>
    </edge>
    <edge id=":west1_0" function="internal">
        <lane id=":west1_0_0" index="0" speed="18.35" length="0.72" shape="949.31,-1.44 949.50,-1.53 949.64,-1.58 949.79,-1.60 950.00,-1.60"/>
    </edge>
    <edge id=":west2_0" function="internal">
        <lane id=":west2_0_0" index="0" speed="16.70" length="10.39" shape="2341.11,-1.60 2351.50,-1.60"/>
    </edge>
    <edge id=":west2_1" function="internal">
        <lane id=":west2_1_0" index="0" speed="17.69" length="10.42" shape="2341.95,2.09 2344.64,0.60 2346.54,-0.57 2348.53,-1.33 2351.50,-1.60"/>
    </edge>
    <edge id=":west3_0" function="internal">
        <lane id=":west3_0_0" index="0" speed="16.70" length="10.39" shape="3741.11,-1.60 3751.50,-1.60"/>
    </edge>
    <edge id=":west3_1" function="internal">
        <lane id=":west3_1_0" index="0" speed="17.69" length="10.42" shape="3741.95,2.09 3744.64,0.60 3746.54,-0.57 3748.53,-1.33 3751.50,-1.60"/>
    </edge>
    <edge id=":west4_0" function="internal">
        <lane id=":west4_0_0" index="0" speed="16.70" length="10.39" shape="5141.11,-1.60 5151.50,-1.60"/>
    </edge>
    <edge id=":west4_1" function="internal">
        <lane id=":west4_1_0" index="0" speed="17.69" length="10.42" shape="5141.95,2.09 5144.64,0.60 5146.54,-0.57 5148.53,-1.33 5151.50,-1.60"/>
    </edge>

    <edge id="entry" from="m0" to="m1" priority="3">
        <lane id="entry_0" index="0" speed="33.30" length="701.94" shape="0.00,115.20 701.94,115.20"/>
        <lane id="entry_1" index="1" speed="33.30" length="701.94" shape="0.00,118.40 701.94,118.40"/>
    </edge>
    <edge id="exit1" from="m1" to="west1" priority="1">
        <lane id="exit1_0" index="0" speed="20.00" length="258.52" shape="716.25,110.43 949.31,-1.44"/>
    </edge>
    <edge id="exit2" from="m2" to="west2" priority="1">
        <lane id="exit2_0" index="0" speed="20.00" length="252.71" shape="2114.12,111.45 2341.95,2.09"/>
    </edge>
    <edge id="exit3" from="m3" to="west3" priority="1">
        <lane id="exit3_0" index="0" speed="20.00" length="252.71" shape="3514.12,111.45 3741.95,2.09"/>
    </edge>
    <edge id="exit4" from="m4" to="west4" priority="1">
        <lane id="exit4_0" index="0" speed="20.00" length="252.71" shape="4914.12,111.45 5141.95,2.09"/>
    </edge>
    <edge id="finish" from="m5" to="m6" priority="3">
        <lane id="finish_0" index="0" speed="33.30" length="604.80" shape="6295.20,115.20 6900.00,115.20"/>
        <lane id="finish_1" index="1" speed="33.30" length="604.80" shape="6295.20,118.40 6900.00,118.40"/>
    </edge>
    <edge id="link1" from="east1" to="west2" priority="2">
        <lane id="link1_0" index="0" speed="16.70" length="579.74" shape="1761.37,-1.60 2341.11,-1.60"/>
    </edge>
    <edge id="link2" from="east2" to="west3" priority="2">
        <lane id="link2_0" index="0" speed="16.70" length="579.74" shape="3161.37,-1.60 3741.11,-1.60"/>
    </edge>
    <edge id="link3" from="east3" to="west4" priority="2">
        <lane id="link3_0" index="0" speed="16.70" length="579.74" shape="4561.37,-1.60 5141.11,-1.60"/>
    </edge>
    <edge id="ramp1" from="east1" to="m2" priority="1">
        <lane id="ramp1_0" index="0" speed="25.00" length="337.79" shape="1760.77,2.00 2080.30,111.55"/>
    </edge>
    <edge id="ramp2" from="east2" to="m3" priority="1">
        <lane id="ramp2_0" index="0" speed="25.00" length="337.79" shape="3160.77,2.00 3480.30,111.55"/>
    </edge>
    <edge id="ramp3" from="east3" to="m4" priority="1">
        <lane id="ramp3_0" index="0" speed="25.00" length="337.79" shape="4560.77,2.00 4880.30,111.55"/>
    </edge>
    <edge id="ramp4" from="east4" to="m5" priority="1">
        <lane id="ramp4_0" index="0" speed="25.00" length="346.27" shape="5950.52,-1.51 6278.07,110.79"/>
    </edge>
    <edge id="section1" from="m1" to="m2" priority="3">
        <lane id="section1_0" index="0" speed="33.30" length="1362.36" shape="717.33,115.20 2079.69,115.20"/>
        <lane id="section1_1" index="1" speed="33.30" length="1362.36" shape="717.33,118.40 2079.69,118.40"/>
    </edge>
    <edge id="section2" from="m2" to="m3" priority="3">
        <lane id="section2_0" index="0" speed="33.30" length="1364.72" shape="2114.97,115.20 3479.69,115.20"/>
        <lane id="section2_1" index="1" speed="33.30" length="1364.72" shape="2114.97,118.40 3479.69,118.40"/>
    </edge>
    <edge id="section3" from="m3" to="m4" priority="3">
        <lane id="section3_0" index="0" speed="33.30" length="1364.72" shape="3514.97,115.20 4879.69,115.20"/>
        <lane id="section3_1" index="1" speed="33.30" length="1364.72" shape="3514.97,118.40 4879.69,118.40"/>
    </edge>
    <edge id="section4" from="m4" to="m5" priority="3">
        <lane id="section4_0" index="0" speed="33.30" length="1362.36" shape="4914.97,115.20 6277.33,115.20"/>
        <lane id="section4_1" index="1" speed="33.30" length="1362.36" shape="4914.97,118.40 6277.33,118.40"/>
    </edge>
    <edge id="side1" from="west1" to="east1" priority="2">
        <lane id="side1_0" index="0" speed="16.70" length="798.50" shape="950.00,-1.60 1748.50,-1.60"/>
    </edge>
    <edge id="side2" from="west2" to="east2" priority="2">
        <lane id="side2_0" index="0" speed="16.70" length="797.00" shape="2351.50,-1.60 3148.50,-1.60"/>
    </edge>
    <edge id="side3" from="west3" to="east3" priority="2">
        <lane id="side3_0" index="0" speed="16.70" length="797.00" shape="3751.50,-1.60 4548.50,-1.60"/>
    </edge>
    <edge id="side4" from="west4" to="east4" priority="2">
        <lane id="side4_0" index="0" speed="16.70" length="798.50" shape="5151.50,-1.60 5950.00,-1.60"/>
    </edge>

    <junction id="east1" type="priority" x="1750.00" y="0.00" incLanes="side1_0" intLanes=":east1_0_0 :east1_1_0" shape="1760.25,3.51 1761.29,0.49 1761.37,0.00 1761.37,-3.20 1748.50,-3.20 1748.50,0.00 1751.10,0.12 1752.98,0.47 1754.50,1.01 1755.99,1.72 1757.79,2.56">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="east2" type="priority" x="3150.00" y="0.00" incLanes="side2_0" intLanes=":east2_0_0 :east2_1_0" shape="3160.25,3.51 3161.29,0.49 3161.37,0.00 3161.37,-3.20 3148.50,-3.20 3148.50,0.00 3151.10,0.12 3152.98,0.47 3154.50,1.01 3155.99,1.72 3157.79,2.56">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="east3" type="priority" x="4550.00" y="0.00" incLanes="side3_0" intLanes=":east3_0_0 :east3_1_0" shape="4560.25,3.51 4561.29,0.49 4561.37,0.00 4561.37,-3.20 4548.50,-3.20 4548.50,0.00 4551.10,0.12 4552.98,0.47 4554.50,1.01 4555.99,1.72 4557.79,2.56">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="east4" type="priority" x="5950.00" y="0.00" incLanes="side4_0" intLanes=":east4_0_0" shape="5950.00,0.00 5951.04,-3.03 5950.66,-3.15 5950.53,-3.18 5950.39,-3.19 5950.22,-3.20 5950.00,-3.20">
        <request index="0" response="0" foes="0" cont="0"/>
    </junction>
    <junction id="m0" type="dead_end" x="0.00" y="120.00" incLanes="" intLanes="" shape="0.00,120.00 0.00,113.60"/>
    <junction id="m1" type="priority" x="700.00" y="120.00" incLanes="entry_0 entry_1" intLanes=":m1_0_0 :m1_1_0 :m1_1_1" shape="717.33,120.00 717.33,113.60 716.94,111.87 715.55,108.98 712.80,110.41 710.74,111.56 709.01,112.46 707.22,113.09 704.99,113.47 701.94,113.60 701.94,120.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="m2" type="zipper" x="2100.00" y="120.00" incLanes="ramp1_0 section1_0 section1_1" intLanes=":m2_0_0 :m2_1_0 :m2_2_0 :m2_3_0 :m2_3_1" shape="2114.97,120.00 2114.97,113.60 2114.81,112.89 2113.43,110.01 2106.98,112.83 2101.87,114.33 2097.40,114.65 2092.86,113.95 2087.57,112.36 2080.82,110.04 2079.78,113.07 2079.69,113.60 2079.69,120.00">
        <request index="0" response="00100" foes="00100" cont="0"/>
        <request index="1" response="01100" foes="01100" cont="0"/>
        <request index="2" response="00011" foes="00011" cont="0"/>
        <request index="3" response="00010" foes="00010" cont="0"/>
        <request index="4" response="00000" foes="00000" cont="0"/>
    </junction>
    <junction id="m3" type="zipper" x="3500.00" y="120.00" incLanes="ramp2_0 section2_0 section2_1" intLanes=":m3_0_0 :m3_1_0 :m3_2_0 :m3_3_0 :m3_3_1" shape="3514.97,120.00 3514.97,113.60 3514.81,112.89 3513.43,110.01 3506.98,112.83 3501.87,114.33 3497.40,114.65 3492.86,113.95 3487.57,112.36 3480.82,110.04 3479.78,113.07 3479.69,113.60 3479.69,120.00">
        <request index="0" response="00100" foes="00100" cont="0"/>
        <request index="1" response="01100" foes="01100" cont="0"/>
        <request index="2" response="00011" foes="00011" cont="0"/>
        <request index="3" response="00010" foes="00010" cont="0"/>
        <request index="4" response="00000" foes="00000" cont="0"/>
    </junction>
    <junction id="m4" type="zipper" x="4900.00" y="120.00" incLanes="ramp3_0 section3_0 section3_1" intLanes=":m4_0_0 :m4_1_0 :m4_2_0 :m4_3_0 :m4_3_1" shape="4914.97,120.00 4914.97,113.60 4914.81,112.89 4913.43,110.01 4906.98,112.83 4901.87,114.33 4897.40,114.65 4892.86,113.95 4887.57,112.36 4880.82,110.04 4879.78,113.07 4879.69,113.60 4879.69,120.00">
        <request index="0" response="00100" foes="00100" cont="0"/>
        <request index="1" response="01100" foes="01100" cont="0"/>
        <request index="2" response="00011" foes="00011" cont="0"/>
        <request index="3" response="00010" foes="00010" cont="0"/>
        <request index="4" response="00000" foes="00000" cont="0"/>
    </junction>
    <junction id="m5" type="zipper" x="6300.00" y="120.00" incLanes="ramp4_0 section4_0 section4_1" intLanes=":m5_0_0 :m5_1_0 :m5_1_1" shape="6295.20,120.00 6295.20,113.60 6291.55,113.47 6288.88,113.10 6286.72,112.48 6284.60,111.63 6282.04,110.56 6278.59,109.28 6277.55,112.30 6277.33,113.60 6277.33,120.00">
        <request index="0" response="010" foes="010" cont="0"/>
        <request index="1" response="001" foes="001" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="m6" type="dead_end" x="6900.00" y="120.00" incLanes="finish_0 finish_1" intLanes="" shape="6900.00,113.60 6900.00,120.00"/>
    <junction id="west1" type="priority" x="950.00" y="0.00" incLanes="exit1_0" intLanes=":west1_0_0" shape="950.00,0.00 950.00,-3.20 949.47,-3.19 949.28,-3.16 949.10,-3.10 948.89,-3.01 948.62,-2.88">
        <request index="0" response="0" foes="0" cont="0"/>
    </junction>
    <junction id="west2" type="priority" x="2350.00" y="0.00" incLanes="link1_0 exit2_0" intLanes=":west2_0_0 :west2_1_0" shape="2351.50,0.00 2351.50,-3.20 2341.11,-3.20 2341.11,0.00 2341.25,0.65 2342.64,3.53 2344.46,2.56 2345.79,1.70 2346.89,0.99 2348.04,0.46 2349.49,0.12">
        <request index="0" response="00" foes="10" cont="0"/>
        <request index="1" response="01" foes="01" cont="0"/>
    </junction>
    <junction id="west3" type="priority" x="3750.00" y="0.00" incLanes="link2_0 exit3_0" intLanes=":west3_0_0 :west3_1_0" shape="3751.50,0.00 3751.50,-3.20 3741.11,-3.20 3741.11,0.00 3741.25,0.65 3742.64,3.53 3744.46,2.56 3745.79,1.70 3746.89,0.99 3748.04,0.46 3749.49,0.12">
        <request index="0" response="00" foes="10" cont="0"/>
        <request index="1" response="01" foes="01" cont="0"/>
    </junction>
    <junction id="west4" type="priority" x="5150.00" y="0.00" incLanes="link3_0 exit4_0" intLanes=":west4_0_0 :west4_1_0" shape="5151.50,0.00 5151.50,-3.20 5141.11,-3.20 5141.11,0.00 5141.25,0.65 5142.64,3.53 5144.46,2.56 5145.79,1.70 5146.89,0.99 5148.04,0.46 5149.49,0.12">
        <request index="0" response="00" foes="10" cont="0"/>
        <request index="1" response="01" foes="01" cont="0"/>
    </junction>

    <connection from="entry" to="exit1" fromLane="0" toLane="0" via=":m1_0_0" dir="R" state="M"/>
    <connection from="entry" to="section1" fromLane="0" toLane="0" via=":m1_1_0" dir="s" state="M"/>
    <connection from="entry" to="section1" fromLane="1" toLane="1" via=":m1_1_1" dir="s" state="M"/>
    <connection from="exit1" to="side1" fromLane="0" toLane="0" via=":west1_0_0" dir="s" state="M"/>
    <connection from="exit2" to="side2" fromLane="0" toLane="0" via=":west2_1_0" dir="s" state="m"/>
    <connection from="exit3" to="side3" fromLane="0" toLane="0" via=":west3_1_0" dir="s" state="m"/>
    <connection from="exit4" to="side4" fromLane="0" toLane="0" via=":west4_1_0" dir="s" state="m"/>
    <connection from="link1" to="side2" fromLane="0" toLane="0" via=":west2_0_0" dir="s" state="M"/>
    <connection from="link2" to="side3" fromLane="0" toLane="0" via=":west3_0_0" dir="s" state="M"/>
    <connection from="link3" to="side4" fromLane="0" toLane="0" via=":west4_0_0" dir="s" state="M"/>
    <connection from="ramp1" to="exit2" fromLane="0" toLane="0" via=":m2_0_0" dir="r" state="Z"/>
    <connection from="ramp1" to="section2" fromLane="0" toLane="0" via=":m2_1_0" dir="s" state="Z"/>
    <connection from="ramp2" to="exit3" fromLane="0" toLane="0" via=":m3_0_0" dir="r" state="Z"/>
    <connection from="ramp2" to="section3" fromLane="0" toLane="0" via=":m3_1_0" dir="s" state="Z"/>
    <connection from="ramp3" to="exit4" fromLane="0" toLane="0" via=":m4_0_0" dir="r" state="Z"/>
    <connection from="ramp3" to="section4" fromLane="0" toLane="0" via=":m4_1_0" dir="s" state="Z"/>
    <connection from="ramp4" to="finish" fromLane="0" toLane="0" via=":m5_0_0" dir="s" state="Z"/>
    <connection from="section1" to="exit2" fromLane="0" toLane="0" via=":m2_2_0" dir="R" state="Z"/>
    <connection from="section1" to="section2" fromLane="0" toLane="0" via=":m2_3_0" dir="s" state="Z"/>
    <connection from="section1" to="section2" fromLane="1" toLane="1" via=":m2_3_1" dir="s" state="M"/>
    <connection from="section2" to="exit3" fromLane="0" toLane="0" via=":m3_2_0" dir="R" state="Z"/>
    <connection from="section2" to="section3" fromLane="0" toLane="0" via=":m3_3_0" dir="s" state="Z"/>
    <connection from="section2" to="section3" fromLane="1" toLane="1" via=":m3_3_1" dir="s" state="M"/>
    <connection from="section3" to="exit4" fromLane="0" toLane="0" via=":m4_2_0" dir="R" state="Z"/>
    <connection from="section3" to="section4" fromLane="0" toLane="0" via=":m4_3_0" dir="s" state="Z"/>
    <connection from="section3" to="section4" fromLane="1" toLane="1" via=":m4_3_1" dir="s" state="M"/>
    <connection from="section4" to="finish" fromLane="0" toLane="0" via=":m5_1_0" dir="s" state="Z"/>
    <connection from="section4" to="finish" fromLane="1" toLane="1" via=":m5_1_1" dir="s" state="M"/>
    <connection from="side1" to="link1" fromLane="0" toLane="0" via=":east1_0_0" dir="s" state="M"/>
    <connection from="side1" to="ramp1" fromLane="0" toLane="0" via=":east1_1_0" dir="L" state="M"/>
    <connection from="side2" to="link2" fromLane="0" toLane="0" via=":east2_0_0" dir="s" state="M"/>
    <connection from="side2" to="ramp2" fromLane="0" toLane="0" via=":east2_1_0" dir="L" state="M"/>
    <connection from="side3" to="link3" fromLane="0" toLane="0" via=":east3_0_0" dir="s" state="M"/>
    <connection from="side3" to="ramp3" fromLane="0" toLane="0" via=":east3_1_0" dir="L" state="M"/>
    <connection from="side4" to="ramp4" fromLane="0" toLane="0" via=":east4_0_0" dir="s" state="M"/>

    <connection from=":east1_0" to="link1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":east1_1" to="ramp1" fromLane="0" toLane="0" dir="L" state="M"/>
    <connection from=":east2_0" to="link2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":east2_1" to="ramp2" fromLane="0" toLane="0" dir="L" state="M"/>
    <connection from=":east3_0" to="link3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":east3_1" to="ramp3" fromLane="0" toLane="0" dir="L" state="M"/>
    <connection from=":east4_0" to="ramp4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m1_0" to="exit1" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":m1_1" to="section1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m1_1" to="section1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":m2_0" to="exit2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":m2_1" to="section2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m2_2" to="exit2" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":m2_3" to="section2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m2_3" to="section2" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":m3_0" to="exit3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":m3_1" to="section3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m3_2" to="exit3" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":m3_3" to="section3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m3_3" to="section3" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":m4_0" to="exit4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":m4_1" to="section4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m4_2" to="exit4" fromLane="0" toLane="0" dir="R" state="M"/>
    <connection from=":m4_3" to="section4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m4_3" to="section4" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":m5_0" to="finish" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m5_1" to="finish" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":m5_1" to="finish" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":west1_0" to="side1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west2_0" to="side2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west2_1" to="side2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west3_0" to="side3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west3_1" to="side3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west4_0" to="side4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west4_1" to="side4" fromLane="0" toLane="0" dir="s" state="M"/>

</net>
